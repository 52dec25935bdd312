// Choosing and training the best model within a budget of work.
#ifndef FARSTEP_TRAIN_SEARCH_H_
#define FARSTEP_TRAIN_SEARCH_H_

#include "base/monitor.h"
#include "base/team.h"
#include "farstep/fit.h"
#include "train/selection.h"
#include "train/validator.h"

namespace farstep::internal {

[[nodiscard]] Selection Search(const Task& task, const FitOptions& options, Team& team,
                               Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_SEARCH_H_
