// Choosing, calibrating and scoring a model, once the logs are split.
#ifndef FARSTEP_TRAIN_FIT_H_
#define FARSTEP_TRAIN_FIT_H_

#include "base/monitor.h"
#include "farstep/fit.h"
#include "train/partition.h"

namespace farstep::internal {

[[nodiscard]] FitResult FitParts(const Schema& schema, const Partition& parts,
                                 const FitOptions& options, Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_FIT_H_
