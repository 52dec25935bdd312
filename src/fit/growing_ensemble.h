// Refitting an ensemble as data arrive.
#ifndef FARSTEP_FIT_GROWING_ENSEMBLE_H_
#define FARSTEP_FIT_GROWING_ENSEMBLE_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/monitor.h"
#include "base/random.h"
#include "base/team.h"
#include "data/split.h"
#include "model/ensemble.h"
#include "train/recipe.h"

namespace farstep::internal {

struct GrowthOptions {
  Recipe recipe;  // Its number of updates is for each member in this refit.
  std::size_t members = 1;
  std::size_t held_out_one_in = 5;
  std::size_t dropped_steps = 0;  // Transitions that came before the first episode, and are gone.
};

// Transitions are numbered in the order of their arrival, and held out in blocks by that number
// alone, so that no later data move one across. A validation part starts `history` rows early:
// those rows are read but never scored.
[[nodiscard]] Fold SplitByArrival(std::span<const Episode> episodes, const GrowthOptions& options);

// Gives `member` the centres and scales of its inputs and targets that `scaling` has. Its mean
// prediction stays, except along an input whose spread has more than doubled: most of that range is
// new to the member, and keeping what it made up there would take large weights.
void Rescale(const Scaling& scaling, Dynamics& member);

struct Grown {
  Ensemble model;              // The best member first.
  std::vector<double> errors;  // On held-out data, or on the training data while there is none.
};

// Trains `members` further, with fresh ones for any that are missing, and each keeps its best
// weights. Empty if no episode is long enough to train on yet.
[[nodiscard]] std::optional<Grown> GrowEnsemble(const Schema& schema,
                                                std::span<const Episode> episodes,
                                                std::vector<Dynamics> members,
                                                const GrowthOptions& options, Random random,
                                                Team& team, Monitor& monitor);

// The first `count` members alone. No other can then be used by mistake, even after a reload.
[[nodiscard]] Ensemble Elites(Ensemble ranked, std::size_t count);

}  // namespace farstep::internal

#endif  // FARSTEP_FIT_GROWING_ENSEMBLE_H_
