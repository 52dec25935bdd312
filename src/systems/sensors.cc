#include <algorithm>
#include <cmath>
#include <limits>

#include "data/checks.h"
#include "data/state_space.h"
#include "systems/parameters.h"
#include "systems/wrapper.h"

namespace farstep::internal {
namespace {

// The deviation on each state, or nothing. `own_ranges` is called only if they are needed.
template <class Ranges>
std::vector<double> Deviations(const Schema& schema, const SystemOptions& options,
                               const Ranges& own_ranges) {
  const auto any = [](const std::vector<double>& values) {
    return std::ranges::any_of(values, [](double value) { return value > 0; });
  };
  std::vector<double> deviations = ForEachState(options.sensor_noise, "sensor_noise", schema);
  const auto shares = ForEachState(options.sensor_noise_share, "sensor_noise_share", schema);
  auto ranges = ForEachState(options.sensor_range, "sensor_range", schema);
  if (any(shares) && options.sensor_range.empty()) ranges = own_ranges();
  for (std::size_t c = 0; c < deviations.size(); ++c) {
    deviations[c] = std::hypot(deviations[c], shares[c] * ranges.at(c));
  }
  if (!any(deviations)) deviations.clear();
  return deviations;
}

// An angle that was within half a turn of 0 stays so.
void Blur(const StateSpace& space, const std::vector<double>& deviations, Random& random,
          double* state) {
  for (const StateSpace::Block& block : space.blocks()) {
    for (const std::size_t c : std::span(block.columns).first(block.size())) {
      const bool wraps =
          block.kind == StateSpace::Kind::kAngle && std::abs(state[c]) <= block.period / 2;
      state[c] += deviations[c] * random.Normal();
      if (wraps) state[c] = std::remainder(state[c], block.period);
    }
  }
}

// Apart from the streams that a system or Simulate draws from the same seed.
Random SensorStream(std::uint64_t seed) {
  return Random(seed).Fork(std::numeric_limits<std::uint64_t>::max());
}

class NoisySystem final : public SystemWrapper {
 public:
  NoisySystem(std::unique_ptr<System> system, std::vector<double> deviations, bool clean_start)
      : SystemWrapper(std::move(system)),
        space_(info().schema),
        clean_start_(clean_start),
        truth_(deviations.size()) {
    changed_info().sensor_noise = std::move(deviations);
  }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    random_ = SensorStream(seed);
    inner().Reset(seed, state);
    std::ranges::copy(state, truth_.begin());
    if (!clean_start_) Blur(space_, info().sensor_noise, random_, state.data());
  }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    const Transition transition = inner().Step(action, state);
    std::ranges::copy(state, truth_.begin());
    Blur(space_, info().sensor_noise, random_, state.data());
    return transition;
  }

  [[nodiscard]] std::span<const double> true_state() const override { return truth_; }
  [[nodiscard]] const Equations* equations() const override { return inner().equations(); }

 private:
  StateSpace space_;
  bool clean_start_;
  std::vector<double> truth_;
  Random random_{0};
};

}  // namespace
}  // namespace farstep::internal

namespace farstep {

std::unique_ptr<System> AddSensors(std::unique_ptr<System> system, const SystemOptions& options) {
  system = internal::HoldActions(std::move(system), options);
  const SystemInfo& info = system->info();
  std::vector<double> deviations = internal::Deviations(info.schema, options, [&] {
    if (!info.state_range.empty()) return info.state_range;
    return StateRanges(Simulate(*system, {.steps = info.episode_steps, .redraw = false}));
  });
  if (deviations.empty()) return system;
  return std::make_unique<internal::NoisySystem>(std::move(system), std::move(deviations),
                                                 options.clean_start);
}

std::vector<double> StateRanges(const Dataset& data) {
  internal::CheckDataset(data);
  const std::size_t n = data.schema.state.size();
  std::vector<double> lowest(n, std::numeric_limits<double>::infinity());
  std::vector<double> ranges(n, -lowest.front());
  for (const Episode& episode : data.episodes) {
    for (std::size_t i = 0; i < episode.states.size(); ++i) {
      lowest[i % n] = std::min(lowest[i % n], episode.states[i]);
      ranges[i % n] = std::max(ranges[i % n], episode.states[i]);
    }
  }
  for (std::size_t c = 0; c < n; ++c) ranges[c] -= lowest[c];
  return ranges;
}

void AddSensorNoise(Dataset& data, const SystemOptions& options, std::uint64_t seed) {
  internal::CheckDataset(data);
  const std::vector<double> deviations =
      internal::Deviations(data.schema, options, [&] { return StateRanges(data); });
  if (deviations.empty()) return;
  const internal::StateSpace space(data.schema);
  for (std::size_t index = 0; index < data.episodes.size(); ++index) {
    Episode& episode = data.episodes[index];
    internal::Random random = internal::SensorStream(seed).Fork(index);
    for (std::size_t row = options.clean_start ? 1 : 0; row < episode.rows; ++row) {
      internal::Blur(space, deviations, random, &episode.states[row * space.size()]);
    }
  }
}

}  // namespace farstep
