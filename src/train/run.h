// Training members to the end of their schedules, safely.
#ifndef FARSTEP_TRAIN_RUN_H_
#define FARSTEP_TRAIN_RUN_H_

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "base/monitor.h"
#include "base/team.h"
#include "train/recipe.h"
#include "train/validator.h"

namespace farstep::internal {

struct Run {
  Recipe recipe;
  std::size_t fold = 0;
  Random random{0};
  std::optional<Dynamics> member;  // Where to start; fresh weights without one. Then the result.
  // Ends on the weights that did best on validation data, and not on the last sound ones.
  bool keep_best = true;
  // Trains on the whole corpus, and takes its error there too, in place of a fold.
  bool all_data = false;

  double error = std::numeric_limits<double>::infinity();
  std::size_t updates = 0;       // Done.
  std::size_t best_updates = 0;  // Behind the result.
};

// Trains the runs side by side, or one across the whole team. A run that diverges goes back to its
// last good weights, at a lower rate. If the monitor is stopped, each keeps what it has.
void Train(const Task& task, std::vector<Run>& runs, Team& team, Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_RUN_H_
