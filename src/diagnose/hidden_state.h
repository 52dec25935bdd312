// Finding state that is not logged.
#ifndef FARSTEP_DIAGNOSE_HIDDEN_STATE_H_
#define FARSTEP_DIAGNOSE_HIDDEN_STATE_H_

#include <optional>

#include "diagnose/findings.h"
#include "diagnose/noise.h"
#include "diagnose/surrogate.h"

namespace farstep::internal {

// If past rows tell more than filtering the sensor noise would, returns the surrogate that uses
// them, and lowers `noise` to what that one leaves.
[[nodiscard]] std::optional<Surrogate> CheckHiddenState(const Sample& sample,
                                                        const Surrogate& plain, NoiseSplit& noise,
                                                        Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_HIDDEN_STATE_H_
