#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "farstep/system.h"
#include "systems/feedback.h"

namespace farstep {
namespace {

constexpr int kDefaultSteps = 200;
constexpr double kMostValues = 2e9;
constexpr int kMostFailuresInARow = 1000;

bool IsFinite(double value) { return std::isfinite(value); }

void CheckSettings(const SystemInfo& info, const SimulateOptions& options, int steps) {
  if (options.episodes < 1 || steps < 1) {
    throw std::invalid_argument(fmt::format(
        "episodes is {} and steps is {}. Give 1 or more of each.", options.episodes, steps));
  }
  const double width = info.schema.state.size() + info.schema.action.size() + 1;
  if (width * options.episodes * steps > kMostValues) {
    throw std::invalid_argument(
        fmt::format("{} episodes of {} steps are more than {:g} values. Give fewer of either.",
                    options.episodes, steps, kMostValues));
  }
  if (!IsFinite(options.dither) || options.dither < 0) {
    throw std::invalid_argument(fmt::format("dither is {}. Give 0 or more.", options.dither));
  }
  if (options.policy && options.controller) {
    throw std::invalid_argument("Both a policy and a controller are given. Give one.");
  }
  if (info.action_low.size() != info.schema.action.size() ||
      !std::ranges::equal(info.action_low, info.action_high, std::less_equal())) {
    throw std::invalid_argument(fmt::format(
        "The system \"{}\" needs a low and a high bound, in that order, for each of its actions.",
        info.name));
  }
}

// Calls `progress` before each step. The last row has no action or reward yet.
Episode RunEpisode(System& system, const internal::EpisodeDraw& draw, std::uint64_t number,
                   int steps, const std::function<void(int step)>& progress) {
  const SystemInfo& info = system.info();
  Episode episode{.name = std::to_string(number), .source = "simulated " + info.name};
  std::vector<double> state(info.schema.state.size());
  std::vector<double> action(info.schema.action.size());
  Transition transition;
  const auto record_state = [&] {
    if (!std::ranges::all_of(state, IsFinite) || !IsFinite(transition.reward)) {
      throw std::runtime_error(fmt::format(
          "\"{}\" gave a state or reward that is not finite, on row {} of episode {}. Use gentler "
          "actions or fewer steps.",
          info.name, episode.rows, number));
    }
    episode.states.insert(episode.states.end(), state.begin(), state.end());
    ++episode.rows;
  };
  system.Reset(draw.reset_seed, state);
  record_state();
  for (int step = 0; step < steps && !transition.terminated && !transition.timed_out; ++step) {
    progress(step);
    draw.feedback(state, action);
    if (const auto bad = std::ranges::find_if_not(action, IsFinite); bad != action.end()) {
      throw std::invalid_argument(fmt::format("The policy gave {} for \"{}\". Give finite numbers.",
                                              *bad, info.schema.action[bad - action.begin()]));
    }
    transition = system.Step(action, state);
    episode.actions.insert(episode.actions.end(), action.begin(), action.end());
    if (info.rewarded) episode.outputs.push_back(transition.reward);
    record_state();
  }
  episode.ending =
      transition.terminated ? Episode::Ending::kTerminated : Episode::Ending::kTimedOut;
  return episode;
}

void FinishRows(const SystemInfo& info, const SimulateOptions& options, Episode& episode) {
  if (options.late_actions) {
    const std::vector<double> idle = internal::IdleAction(info);
    episode.actions.insert(episode.actions.begin(), idle.begin(), idle.end());
  }
  episode.actions.resize(episode.rows * info.schema.action.size(), std::nan(""));
  if (info.rewarded) episode.outputs.push_back(std::nan(""));
  if (!options.drop_first_row) return;
  for (std::vector<double>* values : {&episode.states, &episode.actions, &episode.outputs}) {
    values->erase(values->begin(), values->begin() + values->size() / episode.rows);
  }
  --episode.rows;
}

}  // namespace

Dataset Simulate(System& system, const SimulateOptions& options) {
  const SystemInfo& info = system.info();
  const int steps = options.steps.value_or(info.built_in ? info.episode_steps : kDefaultSteps);
  CheckSettings(info, options, steps);
  Dataset data{.schema = info.schema};
  data.schema.output.assign(info.rewarded ? 1 : 0, "reward");
  const bool must_settle = steps >= info.episode_steps && options.dither == 0;
  const auto progress = [&](int step) {
    if (!options.progress) return;
    options.progress((data.episodes.size() + static_cast<double>(step) / steps) / options.episodes);
  };
  std::uint64_t number = 0;
  for (int failures = 0; std::ssize(data.episodes) < options.episodes; ++number) {
    const internal::EpisodeDraw draw = internal::DrawEpisode(system, options, number);
    Episode episode = RunEpisode(system, draw, number, steps, progress);
    const bool failed =
        episode.ending == Episode::Ending::kTerminated || (must_settle && !system.Settled());
    if (!(failed && draw.own && options.redraw)) {
      FinishRows(info, options, data.episodes.emplace_back(std::move(episode)));
      failures = 0;
    } else if (++failures == kMostFailuresInARow) {
      throw std::runtime_error(
          fmt::format("The controller of \"{}\" failed in {} episodes in a row. Use less noise or "
                      "other gains, or turn redraw off to keep such episodes.",
                      info.name, failures));
    }
  }
  if (number > data.episodes.size()) {
    data.notes.push_back(fmt::format("The controller failed in {} of {} draws, which are left out.",
                                     number - data.episodes.size(), number));
  }
  return data;
}

}  // namespace farstep
