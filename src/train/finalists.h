// Turning the search's best recipes into the final model.
#ifndef FARSTEP_TRAIN_FINALISTS_H_
#define FARSTEP_TRAIN_FINALISTS_H_

#include <cstddef>
#include <vector>

#include "base/monitor.h"
#include "base/team.h"
#include "train/tournament.h"
#include "train/validator.h"

namespace farstep::internal {

struct FinalPlan {
  std::vector<Entry> finalists;  // Best first. The members take their recipes in turn.
  std::size_t members;
  double work;  // For each member.
};

// Trains fresh members on the training and validation data together, and averages those that came
// out well. If none did, it returns the best finalist's own model.
[[nodiscard]] Ensemble TrainFinalists(const Task& task, const FinalPlan& plan, Random random,
                                      Team& team, Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_FINALISTS_H_
