#include "systems/pendulum.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "base/random.h"
#include "systems/catalogue.h"
#include "systems/law.h"

namespace farstep::internal {
namespace {

constexpr double kAngleNoise = 0.02;
constexpr double kRateNoise = 0.1;

Schema PendulumSchema() {
  return {.state = {"angle", "rate"},
          .action = {"torque"},
          .angles = {{.name = "angle"}},
          .time = "time",
          .episode = "episode",
          .step = kPendulumStep};
}

PendulumState RandomStart(Random& random) {
  return {random.Uniform(-std::numbers::pi, std::numbers::pi), random.Uniform(-4, 4)};
}

// The reward is the height that a step reaches, from 0 when hanging to 1 when upright.
struct Pendulum : LawOf<2, 1> {
  static State Start(Random& random) {
    const auto [angle, rate] = RandomStart(random);
    return {angle, rate};
  }
  static State Tidy(const State& state) { return {WrapAngle(state[0]), state[1]}; }
  static State Move(const State& state, const Action& action, double seconds) {
    const auto [angle, rate] = StepPendulum({state[0], state[1]}, action[0], seconds);
    return Tidy({angle, rate});
  }
  static double Reward(const State& state, const Action& /*action*/) {
    return (1 - SinCos(state[0]).cosine) / 2;
  }
};

Episode SimulateEpisode(std::size_t index, std::size_t rows, Random random) {
  Episode episode{.name = std::to_string(index), .source = "simulated pendulum", .rows = rows};
  PendulumState state = RandomStart(random);
  double torque = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    torque = std::clamp(0.9 * torque + 0.25 * random.Normal(), -1.0, 1.0);
    episode.states.push_back(
        std::remainder(state.angle + kAngleNoise * random.Normal(), 2 * std::numbers::pi));
    episode.states.push_back(state.rate + kRateNoise * random.Normal());
    episode.actions.push_back(torque);
    state = StepPendulum(state, torque);
  }
  return episode;
}

}  // namespace

PendulumState StepPendulum(PendulumState state, double torque, double seconds) {
  const double motor = 7 * std::tanh(3 * torque);
  const auto slope = [&](const Pendulum::State& s) {
    const double drag = (0.3 + 0.1 * std::abs(s[1])) * s[1];
    return Pendulum::State{s[1], -9.81 * std::sin(s[0]) - drag + motor};
  };
  const auto [angle, rate] = RungeKutta(Pendulum::State{state.angle, state.rate}, slope, seconds);
  return {angle, rate};
}

std::unique_ptr<System> MakePendulum(const SystemOrder& order) {
  SystemInfo info{.name = order.name, .plan_seconds = 2, .terminates = false};
  info.schema = PendulumSchema();
  return MakeSimulator(Pendulum{{.longest_substep = kPendulumStep}}, std::move(info),
                       order.options);
}

Dataset SimulatePendulum(std::size_t episodes, std::size_t rows, std::uint64_t seed) {
  Dataset data{.schema = PendulumSchema()};
  for (std::size_t index = 0; index < episodes; ++index) {
    data.episodes.push_back(SimulateEpisode(index, rows, Random(seed).Fork(index)));
  }
  return data;
}

}  // namespace farstep::internal
