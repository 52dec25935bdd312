// Times SAC through the public call, on Gymnasium's Pendulum-v1 written in C++. rl.py drives it.
//
// usage: sac_bench PRECISION THREADS WIDTH BATCH STEPS SEED
// Prints the seconds that the steps took, and the return of a later evaluation.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <vector>

#include "base/random.h"
#include "data/statistics.h"
#include "farstep/policy_training.h"

namespace farstep {
namespace {

class GymPendulum : public System {
 public:
  GymPendulum() {
    info_.name = "Pendulum-v1";
    info_.schema.state = {"cos", "sin", "rate"};
    info_.schema.action = {"torque"};
    info_.action_low = {-2};
    info_.action_high = {2};
  }

  [[nodiscard]] const SystemInfo& info() const override { return info_; }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    internal::Random random(seed);
    angle_ = random.Uniform(-std::numbers::pi, std::numbers::pi);
    rate_ = random.Uniform(-1, 1);
    Observe(state);
  }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    const double torque = action[0];
    const double angle = std::remainder(angle_, 2 * std::numbers::pi);
    const double cost = angle * angle + 0.1 * rate_ * rate_ + 0.001 * torque * torque;
    rate_ = std::clamp(rate_ + (15 * std::sin(angle) + 3 * torque) * 0.05, -8.0, 8.0);
    angle_ += rate_ * 0.05;
    Observe(state);
    return {.reward = -cost};
  }

 private:
  void Observe(std::span<double> state) const {
    state[0] = std::cos(angle_);
    state[1] = std::sin(angle_);
    state[2] = rate_;
  }

  SystemInfo info_;
  double angle_ = 0;
  double rate_ = 0;
};

void Time(const std::vector<std::string>& words) {
  const auto number = [&](std::size_t k) { return std::stoi(words.at(k)); };
  TrainPolicyOptions options;
  options.precision = words.at(0) == "bfloat16" ? Precision::kBfloat16 : Precision::kFloat32;
  options.threads = number(1);
  options.hidden = {number(2), number(2)};
  options.batch_size = number(3);
  options.steps = number(4);
  options.seed = number(5);
  options.warm_up_steps = options.batch_size;
  options.learning_rate = 1e-3;
  options.temperature = 0.5;
  options.evaluation_episodes = 0;
  GymPendulum pendulum;
  const auto began = std::chrono::steady_clock::now();
  const PolicyResult result = TrainPolicy(pendulum, options);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  const Dataset trial = Simulate(pendulum, {.policy = result.policy.Drive(pendulum.info())});
  double total = 0;
  for (const Episode& episode : trial.episodes) total += internal::Return(episode);
  fmt::print("{} {}\n", took.count(), total / static_cast<double>(trial.episodes.size()));
}

}  // namespace
}  // namespace farstep

int main(int argc, char** argv) {
  try {
    farstep::Time({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
  }
}
