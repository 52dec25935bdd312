// The loop of PETS (Chua et al., 2018): fit, control, add the episode, and refit.
#ifndef FARSTEP_CONTROL_LEARNER_H_
#define FARSTEP_CONTROL_LEARNER_H_

#include "farstep/control_loop.h"

namespace farstep::internal {

// Returns the last model. `options.steps` must be set.
[[nodiscard]] Model Learn(System& system, const ControlOptions& options,
                          const ControlInputs& inputs, Learning& learning);

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_LEARNER_H_
