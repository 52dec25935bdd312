// The signal-to-noise ratio of the one-step change, and the rate that would mend it.
#ifndef FARSTEP_DIAGNOSE_SAMPLING_RATE_H_
#define FARSTEP_DIAGNOSE_SAMPLING_RATE_H_

#include "diagnose/findings.h"
#include "diagnose/gauge.h"

namespace farstep::internal {

// Writes the ratios and the better stride into `measurements`, whose channels must be set. `bias`
// is the error that sensor noise adds to a one-step fit.
void CheckSamplingRate(const Sample& sample, const Gauge& gauge, double bias,
                       Measurements& measurements, Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_SAMPLING_RATE_H_
