// Small systems and settings for the tests of learning.
#ifndef FARSTEP_TESTS_RL_FIXTURES_H_
#define FARSTEP_TESTS_RL_FIXTURES_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "base/random.h"
#include "farstep/policy_training.h"

namespace farstep::internal {

// A cart that should come to rest at `offset`, and falls off 3 away from it. The reward is 1 less
// the squared distance.
class Cart : public System {
 public:
  explicit Cart(double offset = 0) : offset_(offset) {
    info_.name = "cart";
    info_.schema.state = {"x", "v"};
    info_.schema.action = {"u"};
    info_.action_low = {-2};
    info_.action_high = {2};
    info_.episode_steps = 30;
  }

  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  SystemInfo& edit() { return info_; }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    x_ = Random(seed).Uniform(-1, 1);
    v_ = 0;
    Observe(state);
  }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    ++steps;
    v_ += 0.2 * action[0];
    x_ += 0.2 * v_;
    Observe(state);
    return {.reward = 1 - std::min(x_ * x_, 1.0), .terminated = std::abs(x_) > 3};
  }

  std::size_t steps = 0;

 private:
  void Observe(std::span<double> state) const {
    state[0] = offset_ + x_;
    state[1] = v_;
  }

  SystemInfo info_;
  double offset_;
  double x_ = 0;
  double v_ = 0;
};

inline TrainPolicyOptions SmallAgent(int steps) {
  TrainPolicyOptions options;
  options.steps = steps;
  options.hidden = {32, 32};
  options.batch_size = 64;
  options.learning_rate = 3e-3;
  options.discount = 0.9;
  options.target_rate = 0.02;
  options.temperature = 0.2;
  options.evaluate_every = steps;
  options.threads = 1;
  return options;
}

inline TrainPolicyOptions SmallSac(int steps) {
  TrainPolicyOptions options = SmallAgent(steps);
  options.warm_up_steps = 100;
  return options;
}

inline TrainPolicyOptions SmallMbpo(int steps) {
  TrainPolicyOptions options = SmallSac(steps);
  options.algorithm = Algorithm::kMbpo;
  options.updates_per_step = 10;
  options.rollout_every = 50;
  options.rollouts = 1100;
  options.rollout_length = {3};
  options.kept_rounds = 2;
  options.members = 3;
  options.elites = 2;
  options.model_hidden = {32};
  options.refit_updates = 150;
  return options;
}

}  // namespace farstep::internal

#endif  // FARSTEP_TESTS_RL_FIXTURES_H_
