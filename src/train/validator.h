// Judging members on data that they were not trained on.
#ifndef FARSTEP_TRAIN_VALIDATOR_H_
#define FARSTEP_TRAIN_VALIDATOR_H_

#include <cstddef>
#include <vector>

#include "base/team.h"
#include "data/split.h"
#include "model/ensemble.h"
#include "train/recipe.h"

namespace farstep::internal {

// What every candidate of a fit shares.
struct Task {
  // A model of these members, with the columns and ranges of the corpus.
  [[nodiscard]] Ensemble Assemble(std::vector<Dynamics> members) const;

  Corpus corpus;
  std::vector<Fold> folds;
  int horizon;  // Or kAllSteps.
  // The most that a model may use. Every window is scored after this many rows.
  std::size_t history;
  bool causal = false;  // As in FitOptions.
};

// At least one block of free runs, of up to `steps` each, spread over the segments.
[[nodiscard]] std::vector<Window> LongRuns(const Segments& segments, std::size_t past_rows,
                                           std::size_t steps);

// The mean, over the channels that vary, of the root of `mean_squares` as a share of the spread.
[[nodiscard]] double RelativeError(const Task& task, const std::vector<double>& mean_squares);

// The RelativeError over the horizon. Infinite if any window diverges.
[[nodiscard]] double ValidationError(const Task& task, const Segments& segments,
                                     const Ensemble& ensemble, Team& team, bool use_history = true);
// On a fold's validation data. If it has familiar logs too, the geometric mean of both errors,
// since the user's next logs may be of either kind.
[[nodiscard]] double ValidationError(const Task& task, const Fold& fold, const Ensemble& ensemble,
                                     Team& team);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_VALIDATOR_H_
