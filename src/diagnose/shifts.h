// Finding actions that act later or earlier than their rows say.
#ifndef FARSTEP_DIAGNOSE_SHIFTS_H_
#define FARSTEP_DIAGNOSE_SHIFTS_H_

#include <vector>

#include "diagnose/findings.h"
#include "diagnose/surrogate.h"

namespace farstep::internal {

// If shifting actions improves the forecasts, it does so in `sample`, refits `surrogate`, and
// writes the shifts into `effects`.
void CheckShifts(Sample& sample, Surrogate& surrogate, std::vector<ActionEffect>& effects,
                 Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_SHIFTS_H_
