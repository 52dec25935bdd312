#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/random.h"
#include "farstep/system.h"

namespace farstep {
namespace {

bool IsFinite(double value) { return std::isfinite(value); }

void CheckSettings(const SystemInfo& info, const SimulateOptions& options) {
  if (options.episodes < 1 || options.steps < 1) {
    throw std::invalid_argument(
        fmt::format("episodes is {} and steps is {}. Give 1 or more of each.", options.episodes,
                    options.steps));
  }
  if (info.action_low.size() != info.schema.action.size() ||
      !std::ranges::equal(info.action_low, info.action_high, std::less_equal())) {
    throw std::invalid_argument(fmt::format(
        "The system \"{}\" needs a low and a high bound, in that order, for each of its actions.",
        info.name));
  }
}

void ChooseAction(const SystemInfo& info, const SimulateOptions& options,
                  std::span<const double> state, internal::Random& random,
                  std::span<double> action) {
  if (options.policy) options.policy(state, action);
  for (std::size_t k = 0; k < action.size(); ++k) {
    const double low = info.action_low[k];
    const double high = info.action_high[k];
    if (!options.policy)
      action[k] = IsFinite(high - low) ? random.Uniform(low, high) : random.Normal();
    if (!IsFinite(action[k])) {
      throw std::invalid_argument(fmt::format("The policy gave {} for \"{}\". Give finite numbers.",
                                              action[k], info.schema.action[k]));
    }
    action[k] = std::clamp(action[k], low, high);
  }
}

Episode RunEpisode(System& system, const SimulateOptions& options, int index) {
  const SystemInfo& info = system.info();
  internal::Random random = internal::Random(options.seed).Fork(index);
  Episode episode{.name = std::to_string(index), .source = "simulated " + info.name};
  std::vector<double> state(info.schema.state.size());
  std::vector<double> action(info.schema.action.size());
  Transition transition;
  const auto record_state = [&] {
    if (!std::ranges::all_of(state, IsFinite) || !IsFinite(transition.reward)) {
      throw std::runtime_error(fmt::format(
          "\"{}\" gave a state or reward that is not finite, on row {} of episode {}. Use gentler "
          "actions or fewer steps.",
          info.name, episode.rows, index));
    }
    episode.states.insert(episode.states.end(), state.begin(), state.end());
    ++episode.rows;
  };
  system.Reset(random.Bits(), state);
  record_state();
  for (int step = 0; step < options.steps && !transition.terminated && !transition.timed_out;
       ++step) {
    if (options.progress) {
      options.progress((index + static_cast<double>(step) / options.steps) / options.episodes);
    }
    ChooseAction(info, options, state, random, action);
    transition = system.Step(action, state);
    episode.actions.insert(episode.actions.end(), action.begin(), action.end());
    episode.outputs.push_back(transition.reward);
    record_state();
  }
  episode.actions.resize(episode.rows * action.size(), std::nan(""));
  episode.outputs.push_back(std::nan(""));
  episode.ending =
      transition.terminated ? Episode::Ending::kTerminated : Episode::Ending::kTimedOut;
  return episode;
}

}  // namespace

Dataset Simulate(System& system, const SimulateOptions& options) {
  CheckSettings(system.info(), options);
  Dataset data{.schema = system.info().schema};
  data.schema.output = {"reward"};
  for (int index = 0; index < options.episodes; ++index) {
    data.episodes.push_back(RunEpisode(system, options, index));
  }
  return data;
}

}  // namespace farstep
