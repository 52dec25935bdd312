// Telling sensor noise from process noise.
#ifndef FARSTEP_DIAGNOSE_NOISE_H_
#define FARSTEP_DIAGNOSE_NOISE_H_

#include <vector>

#include "diagnose/findings.h"
#include "diagnose/surrogate.h"

namespace farstep::internal {

// Variances by channel, in spreads squared.
struct NoiseSplit {
  std::vector<double> sensor;
  std::vector<double> process;
  // Of the surrogate's residual, less what the noise in the current row puts into it.
  std::vector<double> unforeseen;
};

// With x' = A x + w and y = x + v, the residual of a step is e = w + v' - A v. So successive
// residuals have covariance -A R, and each has variance Q + R + A R A'. `slopes` is A.
[[nodiscard]] NoiseSplit SplitNoise(const Sample& sample, const Surrogate& surrogate,
                                    const Dense& slopes);

// The error that comes of starting from a row with this much sensor noise.
[[nodiscard]] double StartError(const Sample& sample, const Surrogate& surrogate,
                                const std::vector<double>& sensor);

// Writes the channels and the floors into `measurements`, whose error must be set.
void MeasureFloors(const Sample& sample, const Surrogate& surrogate, const NoiseSplit& noise,
                   Measurements& measurements);

// `bias` is the error that sensor noise adds to a one-step fit. With `hidden_state`, whatever
// history fails to foresee passes for process noise, so its floor is only a bound.
void ReportNoise(const Measurements& measurements, double bias, bool hidden_state,
                 Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_NOISE_H_
