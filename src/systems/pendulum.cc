#include "systems/pendulum.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "base/random.h"

namespace farstep::internal {
namespace {

constexpr double kAngleNoise = 0.02;
constexpr double kRateNoise = 0.1;

PendulumState Slope(PendulumState state, double torque) {
  const double drag = (0.3 + 0.1 * std::abs(state.rate)) * state.rate;
  return {state.rate, -9.81 * std::sin(state.angle) - drag + 7 * std::tanh(3 * torque)};
}

PendulumState Move(PendulumState state, PendulumState slope, double seconds) {
  return {state.angle + seconds * slope.angle, state.rate + seconds * slope.rate};
}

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

class Pendulum : public System {
 public:
  [[nodiscard]] const SystemInfo& info() const override { return info_; }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    Random random(seed);
    state_ = RandomStart(random);
    Observe(state);
  }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    state_ = StepPendulum(state_, action[0]);
    Observe(state);
    return {.reward = (1 - std::cos(state_.angle)) / 2};
  }

 private:
  void Observe(std::span<double> state) const {
    state[0] = std::remainder(state_.angle, 2 * std::numbers::pi);
    state[1] = state_.rate;
  }

  SystemInfo info_{"pendulum", PendulumSchema(), {-1}, {1}};
  PendulumState state_;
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

PendulumState StepPendulum(PendulumState state, double torque) {
  const PendulumState k1 = Slope(state, torque);
  const PendulumState k2 = Slope(Move(state, k1, kPendulumStep / 2), torque);
  const PendulumState k3 = Slope(Move(state, k2, kPendulumStep / 2), torque);
  const PendulumState k4 = Slope(Move(state, k3, kPendulumStep), torque);
  return Move(state, Move(Move(Move(k1, k2, 2), k3, 2), k4, 1), kPendulumStep / 6);
}

std::unique_ptr<System> MakePendulum() { return std::make_unique<Pendulum>(); }

Dataset SimulatePendulum(std::size_t episodes, std::size_t rows, std::uint64_t seed) {
  Dataset data{.schema = PendulumSchema()};
  for (std::size_t index = 0; index < episodes; ++index) {
    data.episodes.push_back(SimulateEpisode(index, rows, Random(seed).Fork(index)));
  }
  return data;
}

}  // namespace farstep::internal
