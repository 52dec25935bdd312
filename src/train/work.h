// The cost of training, counted from shapes alone so that a seed's result never depends on a clock.
#ifndef FARSTEP_TRAIN_WORK_H_
#define FARSTEP_TRAIN_WORK_H_

#include <cstddef>

#include "train/recipe.h"

namespace farstep::internal {

// Of the average update, in about seconds of one Zen 5 core.
[[nodiscard]] double UpdateWork(const Recipe& recipe, const Schema& schema);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_WORK_H_
