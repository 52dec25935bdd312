#include "train/defaults.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "train/work.h"

namespace farstep::internal {

double Budget(const Task& task, Effort effort) {
  constexpr std::array kWork{14.0, 150.0, 900.0};
  constexpr double kRowsForFullBudget = 20'000;
  const auto rows = static_cast<double>(CountRows(task.corpus.segments));
  return kWork.at(static_cast<std::size_t>(effort)) *
         std::min(1.0, std::sqrt(rows / kRowsForFullBudget));
}

std::size_t LongestLossHorizon(const Task& task, std::size_t history) {
  constexpr std::size_t kLongest = 1024;
  const auto fits = [&](std::size_t steps) {
    return std::ranges::all_of(task.folds, [&](const Fold& fold) {
      return 3 * WindowIndex(fold.training, history + 1, steps).size() >=
             WindowIndex(fold.training, history + 1, 1).size();
    });
  };
  const auto steps =
      std::views::iota(std::size_t{2}, std::min<std::size_t>(kLongest, task.horizon) + 1);
  return 1 + static_cast<std::size_t>(std::ranges::partition_point(steps, fits) - steps.begin());
}

TrainOptions DefaultTraining(const Task& task, std::size_t history, Precision precision) {
  const std::size_t steps = task.horizon == kAllSteps ? 80 : 25;
  return {.loss = {.horizon = std::min(steps, LongestLossHorizon(task, history)), .balance = 0.5},
          .optimizer = Optimizer::kSoap,
          .precision = precision,
          .batch_size = 32,
          .learning_rate = 3e-3,
          .anneal = true};
}

void Fund(Recipe& recipe, const Task& task, double work) {
  constexpr double kLeastUpdates = 40;
  recipe.training.updates = static_cast<std::size_t>(
      std::max(kLeastUpdates, work / UpdateWork(recipe, task.corpus.schema)));
}

}  // namespace farstep::internal
