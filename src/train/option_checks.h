// Checks on fit's options.
#ifndef FARSTEP_TRAIN_OPTION_CHECKS_H_
#define FARSTEP_TRAIN_OPTION_CHECKS_H_

#include "farstep/fit.h"

namespace farstep::internal {

// Throws std::invalid_argument for a value out of range, or an option that would have no effect.
void CheckOptions(const FitOptions& options);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_OPTION_CHECKS_H_
