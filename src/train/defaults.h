// Where the search and a refit start: the budget, and a recipe that suits most systems.
#ifndef FARSTEP_TRAIN_DEFAULTS_H_
#define FARSTEP_TRAIN_DEFAULTS_H_

#include <cstddef>

#include "farstep/fit.h"
#include "train/recipe.h"
#include "train/validator.h"

namespace farstep::internal {

// In the unit of UpdateWork. Small data gets less.
[[nodiscard]] double Budget(const Task& task, Effort effort);

// The longest loss horizon that is of use: within the horizon, and well within most logs.
[[nodiscard]] std::size_t LongestLossHorizon(const Task& task);
// An oversampled system shows its drift only over the time that a state takes to cross its range.
// This is that time, up to the longest loss horizon.
[[nodiscard]] std::size_t DriftSteps(const Task& task);

[[nodiscard]] TrainOptions DefaultTraining(const Task& task, Precision precision);

// Sets the number of updates that `work` pays for.
void Fund(Recipe& recipe, const Task& task, double work);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_DEFAULTS_H_
