// Continuing from a saved model on new logs.
#ifndef FARSTEP_TRAIN_REFIT_H_
#define FARSTEP_TRAIN_REFIT_H_

#include "base/monitor.h"
#include "base/team.h"
#include "farstep/fit.h"
#include "train/selection.h"
#include "train/validator.h"

namespace farstep::internal {

// Keeps the form and scaling of `options.init`, and returns it unchanged if training does not lower
// its validation error.
[[nodiscard]] Selection Refit(const Task& task, const FitOptions& options, Team& team,
                              Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_REFIT_H_
