// How errors grow along rollouts, of a surrogate or of a fitted model.
#ifndef FARSTEP_DIAGNOSE_GROWTH_H_
#define FARSTEP_DIAGNOSE_GROWTH_H_

#include <optional>

#include "diagnose/findings.h"
#include "diagnose/forecaster.h"

namespace farstep::internal {

// Rollouts from nudged states give the derivative of a late state by the first. The growth is that
// of its largest eigenvalue, which is a linear system's largest pole and does not depend on units.
// Empty if no stretch of the sample is long enough for the model's history.
[[nodiscard]] std::optional<Growth> MeasureGrowth(const Sample& sample, const Gauge& gauge,
                                                  const Forecaster& forecaster);

// Goes by the model's growth, where there is one.
void ReportGrowth(const Measurements& measurements, const std::optional<Growth>& model_growth,
                  std::size_t horizon, Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_GROWTH_H_
