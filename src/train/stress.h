// Judging members beyond the data: on long free runs, and under stronger actions than were logged.
#ifndef FARSTEP_TRAIN_STRESS_H_
#define FARSTEP_TRAIN_STRESS_H_

#include <vector>

#include "base/team.h"
#include "train/validator.h"

namespace farstep::internal {

// Whether any of some free runs, far longer than the horizon, diverges: under the logged actions,
// or under the same ones made half as large again, as a controller might.
[[nodiscard]] bool BlowsUp(const Task& task, const Ensemble& ensemble, Team& team);

// How far each member's forecasts under those stronger actions are from those of the members most
// like it, in spreads. No log says what is right there, but one that latches up stands alone.
[[nodiscard]] std::vector<double> Strays(const Task& task, const std::vector<Dynamics>& members,
                                         Team& team);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_STRESS_H_
