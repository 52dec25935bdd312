#include "train/defaults.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "train/work.h"

namespace farstep::internal {

double Budget(const Task& task, Effort effort) {
  constexpr std::array kWork{14.0, 115.0, 420.0};
  constexpr double kRowsForFullBudget = 20'000;
  const auto rows = static_cast<double>(CountRows(task.corpus.segments));
  return kWork.at(static_cast<std::size_t>(effort)) *
         std::min(1.0, std::cbrt(rows / kRowsForFullBudget));
}

std::size_t LongestLossHorizon(const Task& task) {
  // Under feedback, later actions give away the error of the starting state.
  const std::size_t longest = task.causal ? 8 : 4096;
  return std::clamp<std::size_t>(TypicalRows(task.folds.front().training) * 2 / 3, 1,
                                 std::min<std::size_t>(longest, task.horizon));
}

std::size_t DriftSteps(const Task& task) {
  const double crossing = 2 / std::ranges::min(Paces(task.corpus));
  return std::min<std::size_t>(LongestLossHorizon(task), std::min(crossing, 1e6));
}

TrainOptions DefaultTraining(const Task& task, Precision precision) {
  const std::size_t steps = task.horizon == kAllSteps ? 64 : 25;
  return {.loss = {.horizon = std::min(steps, LongestLossHorizon(task)), .balance = 0.5},
          .optimizer = Optimizer::kSoap,
          .precision = precision,
          .batch_size = 32,
          .learning_rate = 1e-2,
          .anneal = true};
}

void Fund(Recipe& recipe, const Task& task, double work) {
  constexpr double kLeastUpdates = 40;
  recipe.training.updates = static_cast<std::size_t>(
      std::max(kLeastUpdates, recipe.length * work / UpdateWork(recipe, task.corpus.schema)));
}

}  // namespace farstep::internal
