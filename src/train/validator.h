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
  std::size_t
      history;  // The most that a model may use. Every window is scored after this many rows.
};

// The RMS error over the horizon as a share of each channel's spread, averaged over the channels
// that vary. Infinite if any window diverges.
[[nodiscard]] double ValidationError(const Task& task, const Segments& segments,
                                     const Ensemble& ensemble, Team& team, bool use_history = true);
// On a fold's validation data. If it has familiar logs too, the geometric mean of both errors,
// since the user's next logs may be of either kind.
[[nodiscard]] double ValidationError(const Task& task, const Fold& fold, const Ensemble& ensemble,
                                     Team& team);

// How far some free runs, far longer than the horizon, stray from the logs, in spreads: under the
// logged actions, and under the same ones made half as large again, as a controller might.
// Infinite if any of them blows up.
[[nodiscard]] double StressError(const Task& task, const Ensemble& ensemble, Team& team);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_VALIDATOR_H_
