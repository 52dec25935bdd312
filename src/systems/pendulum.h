// A damped pendulum with a motor at its pivot.
#ifndef FARSTEP_SYSTEMS_PENDULUM_H_
#define FARSTEP_SYSTEMS_PENDULUM_H_

#include <cstddef>
#include <cstdint>

#include "farstep/data.h"

namespace farstep::internal {

inline constexpr double kPendulumStep = 0.02;  // Seconds.

struct PendulumState {
  double angle = 0;  // Radians from hanging down, not wrapped.
  double rate = 0;
};

// One Runge-Kutta step, with air drag and a motor that saturates:
//
//   rate' = -9.81 sin(angle) - (0.3 + 0.1 |rate|) rate + 7 tanh(3 torque)
PendulumState StepPendulum(PendulumState state, double torque, double seconds = kPendulumStep);

// Logs through noisy sensors, under smooth random torques in [-1, 1] that now and then swing the
// pendulum over the top, where its logged angle wraps.
Dataset SimulatePendulum(std::size_t episodes, std::size_t rows, std::uint64_t seed);

}  // namespace farstep::internal

#endif  // FARSTEP_SYSTEMS_PENDULUM_H_
