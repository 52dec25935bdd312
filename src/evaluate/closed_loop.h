// Forecasts whose actions come from a controller that sees the predicted state.
#ifndef FARSTEP_EVALUATE_CLOSED_LOOP_H_
#define FARSTEP_EVALUATE_CLOSED_LOOP_H_

#include <span>
#include <vector>

#include "base/team.h"
#include "farstep/system.h"
#include "model/rollout.h"

namespace farstep::internal {

// Runs each window in closed loop, and points it at the actions that it took, which the result
// holds. A sweep with the same options then makes the same forecasts. `segments` are whole
// episodes, each with a controller.
[[nodiscard]] std::vector<std::vector<double>> CloseLoop(const Ensemble& ensemble,
                                                         const Segments& segments,
                                                         std::span<const Feedback> controllers,
                                                         const SweepOptions& options, Team& team,
                                                         std::span<Window> windows);

}  // namespace farstep::internal

#endif  // FARSTEP_EVALUATE_CLOSED_LOOP_H_
