#include "systems/simulator.h"

#include <cmath>
#include <utility>

#include "systems/parameters.h"

namespace farstep::internal {

Simulator::Simulator(SystemInfo info, const SystemOptions& options, OwnNoise own_noise)
    : info_(std::move(info)),
      stretch_(SampledStep(options, step()) / step()),
      noise_(ForEachState(
          options.process_noise.empty() ? std::vector{own_noise.size} : options.process_noise,
          "process_noise", info_.schema)),
      noise_shape_(options.process_noise_shape.value_or(own_noise.shape)),
      state_(info_.schema.state.size()) {
  info_.built_in = true;
  info_.schema.time = "time";
  info_.schema.episode = "episode";
  info_.schema.step = SampledStep(options, step());
  info_.episode_steps = std::max<int>(1, std::lround(info_.episode_steps / stretch_));
  // The variance that builds up in a second is the same at any rate.
  for (double& size : noise_) size *= std::sqrt(stretch_);
}

void Simulator::Reset(std::uint64_t seed, std::span<double> state) {
  random_ = Random(seed);
  Start(random_, state_);
  Observe(state);
}

Transition Simulator::Step(std::span<const double> action, std::span<double> state) {
  Advance(state_.data(), action.data(), 1);
  for (std::size_t k = 0; k < state_.size(); ++k) {
    if (noise_[k] == 0) continue;
    state_[k] += noise_[k] *
                 (noise_shape_ == NoiseShape::kNormal ? random_.Normal() : random_.Uniform(-1, 1));
  }
  Tidy(state_);
  Observe(state);
  double reward = 0;
  std::uint8_t ended = 0;
  Reward(state_.data(), action.data(), 1, &reward);
  Terminated(state_.data(), 1, &ended);
  return {.reward = reward, .terminated = ended != 0};
}

}  // namespace farstep::internal
