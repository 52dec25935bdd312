#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "systems/parameters.h"
#include "systems/wrapper.h"

namespace farstep::internal {
namespace {

class HeldSystem final : public SystemWrapper {
 public:
  HeldSystem(std::unique_ptr<System> system, int repeats)
      : SystemWrapper(std::move(system)), repeats_(repeats) {
    *changed_info().schema.step *= repeats;
    changed_info().episode_steps = std::max(1, info().episode_steps / repeats);
  }

  void Reset(std::uint64_t seed, std::span<double> state) override { inner().Reset(seed, state); }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    Transition last;
    double reward = 0;
    for (int k = 0; k < repeats_ && !last.terminated && !last.timed_out; ++k) {
      last = inner().Step(action, state);
      reward += last.reward;
    }
    last.reward = reward;
    return last;
  }

 private:
  int repeats_;
};

}  // namespace

std::unique_ptr<System> HoldActions(std::unique_ptr<System> system, const SystemOptions& options) {
  if (!options.sample_rate) return system;
  const SystemInfo& info = system->info();
  if (!info.schema.step) {
    throw std::invalid_argument(
        fmt::format("\"{}\" does not say how long its step is. Leave sample_rate out.", info.name));
  }
  const double step = *info.schema.step;
  const double ratio = SampledStep(options, step) / step;
  const int repeats = std::lround(ratio);
  if (std::abs(repeats / ratio - 1) > 1e-3) {
    throw std::invalid_argument(fmt::format(
        "sample_rate is {:g}, but \"{}\" steps at {:g} Hz. Give that divided by a whole number, "
        "such as {:g}.",
        *options.sample_rate, info.name, 1 / step, 1 / (std::max(repeats, 1) * step)));
  }
  if (repeats == 1) return system;
  return std::make_unique<HeldSystem>(std::move(system), repeats);
}

}  // namespace farstep::internal
