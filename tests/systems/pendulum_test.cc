#include "systems/pendulum.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace farstep::internal {
namespace {

TEST(PendulumTest, SmallSwingsFollowTheDampedOscillator) {
  constexpr double kAmplitude = 1e-7;
  constexpr double kDecay = 0.15;
  const double frequency = std::sqrt(9.81 - kDecay * kDecay);
  PendulumState state{kAmplitude, -kDecay * kAmplitude};
  for (int step = 1; step <= 200; ++step) {
    state = StepPendulum(state, 0);
    const double time = step * kPendulumStep;
    ASSERT_NEAR(state.angle / kAmplitude, std::exp(-kDecay * time) * std::cos(frequency * time),
                1e-5);
  }
}

TEST(PendulumTest, SettlesWhereGravityBalancesTheTorque) {
  PendulumState state;
  for (int step = 0; step < 10000; ++step) state = StepPendulum(state, 0.3);
  EXPECT_NEAR(state.angle, std::asin(7 * std::tanh(0.9) / 9.81), 1e-8);
}

TEST(PendulumTest, LoggedAnglesWrapAndRepeatWithTheSeed) {
  const Dataset data = SimulatePendulum(20, 300, 1);
  int wraps = 0;
  for (const Episode& episode : data.episodes) {
    for (std::size_t row = 1; row < episode.rows; ++row) {
      ASSERT_LE(std::abs(episode.states[2 * row]), std::numbers::pi);
      wraps += std::abs(episode.states[2 * row] - episode.states[2 * row - 2]) > 5 ? 1 : 0;
    }
  }
  EXPECT_GT(wraps, 5);
  EXPECT_EQ(SimulatePendulum(1, 300, 1).episodes[0].states, data.episodes[0].states);
  EXPECT_NE(SimulatePendulum(1, 300, 2).episodes[0].states, data.episodes[0].states);
}

}  // namespace
}  // namespace farstep::internal
