#include "systems/feedback.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "base/random.h"
#include "data/checks.h"

namespace farstep::internal {
namespace {

using State = std::span<const double>;
using Action = std::span<double>;

std::vector<std::size_t> Places(const std::vector<std::string>& wanted,
                                const std::vector<std::string>& among, const char* role) {
  std::vector<std::size_t> places;
  for (const std::string& name : wanted) {
    places.push_back(std::ranges::find(among, name) - among.begin());
    if (places.back() < among.size()) continue;
    throw std::invalid_argument(
        fmt::format("The loop cannot be closed: the {} \"{}\" is not among {}. The model, the logs "
                    "and the controller need the same states and actions.",
                    role, name, ListNames(among)));
  }
  return places;
}

// Gives each action one call late.
Feedback Delayed(Feedback feedback, std::vector<double> first) {
  return [feedback = std::move(feedback), kept = std::move(first)](State state,
                                                                   Action action) mutable {
    feedback(state, action);
    std::ranges::swap_ranges(action, kept);
  };
}

std::uint64_t DrawNumber(const Episode& episode) {
  const std::string& name = episode.name;
  const char* digits = name.data() + (name.find_last_not_of("0123456789") + 1);
  std::uint64_t number = 0;
  if (std::from_chars(digits, name.data() + name.size(), number).ec == std::errc()) return number;
  throw std::invalid_argument(fmt::format(
      "The controller of episode \"{}\" cannot be rebuilt: its name is not the number that "
      "simulate gave it. Keep the logs' episode column.",
      name));
}

// It uses `feedback` up.
void CheckReplay(const Feedback& feedback, const Schema& schema, const Episode& episode) {
  const std::size_t n = schema.state.size();
  const std::size_t m = schema.action.size();
  std::vector<double> action(m);
  for (std::size_t row = 0; row + 1 < episode.rows; ++row) {
    feedback({&episode.states[row * n], n}, action);
    for (std::size_t k = 0; k < m; ++k) {
      const double logged = episode.actions[row * m + k];
      if (std::abs(action[k] - logged) <= 1e-5 * (1 + std::abs(logged))) continue;
      throw std::invalid_argument(fmt::format(
          "The rebuilt controller gives {:.6g} for \"{}\" on row {} of episode {}, but the log has "
          "{:.6g}. Give the seed, the parameters and the other options that simulate had.",
          action[k], schema.action[k], row, episode.name, logged));
    }
  }
}

}  // namespace

EpisodeDraw DrawEpisode(const System& system, const SimulateOptions& options,
                        std::uint64_t number) {
  const SystemInfo& info = system.info();
  Random random = Random(options.seed).Fork(number);
  EpisodeDraw draw{.reset_seed = random.Bits()};
  Feedback source = options.policy;
  if (!source && options.controller != ActionSource::kRandom) {
    source = system.OwnController(random.Fork(0).Bits());
    draw.own = static_cast<bool>(source);
    if (!source && options.controller) {
      throw std::invalid_argument(fmt::format(
          "\"{}\" has no controller of its own. Give random, or leave controller out.", info.name));
    }
  }
  draw.feedback = [source = std::move(source), random, dither = options.dither,
                   low = info.action_low,
                   high = info.action_high](State state, Action action) mutable {
    if (source) source(state, action);
    for (std::size_t k = 0; k < action.size(); ++k) {
      const bool bounded = std::isfinite(high[k] - low[k]);
      if (!source) action[k] = bounded ? random.Uniform(low[k], high[k]) : random.Normal();
      if (dither > 0)
        action[k] += dither * (bounded ? (high[k] - low[k]) / 2 : 1) * random.Normal();
      if (std::isfinite(action[k])) action[k] = std::clamp(action[k], low[k], high[k]);
    }
  };
  return draw;
}

std::vector<double> IdleAction(const SystemInfo& info) {
  std::vector<double> action(info.action_low.size());
  for (std::size_t k = 0; k < action.size(); ++k) {
    action[k] = std::clamp(0.0, info.action_low[k], info.action_high[k]);
  }
  return action;
}

Feedback OnColumns(Feedback feedback, const Schema& own, const Schema& other) {
  if (own.state == other.state && own.action == other.action) return feedback;
  const std::vector<std::size_t> states = Places(own.state, other.state, "state");
  const std::vector<std::size_t> actions = Places(other.action, own.action, "action");
  return
      [feedback = std::move(feedback), states, actions, seen = std::vector<double>(states.size()),
       given = std::vector<double>(own.action.size())](State state, Action action) mutable {
        for (std::size_t c = 0; c < seen.size(); ++c) seen[c] = state[states[c]];
        feedback(seen, given);
        for (std::size_t k = 0; k < action.size(); ++k) action[k] = given[actions[k]];
      };
}

}  // namespace farstep::internal

namespace farstep {

std::vector<Feedback> RebuildControllers(System& system, const SimulateOptions& options,
                                         const Dataset& data) {
  internal::CheckDataset(data);
  const SystemInfo& info = system.info();
  std::vector<double> state(info.schema.state.size());
  std::vector<double> action(info.schema.action.size());
  std::vector<Feedback> controllers;
  for (const Episode& episode : data.episodes) {
    auto [reset_seed, feedback, own] =
        internal::DrawEpisode(system, options, internal::DrawNumber(episode));
    if (options.late_actions) {
      feedback = internal::Delayed(std::move(feedback), internal::IdleAction(info));
    }
    if (options.drop_first_row) {
      system.Reset(reset_seed, state);
      feedback(state, action);
    }
    controllers.push_back(internal::OnColumns(std::move(feedback), info.schema, data.schema));
    internal::CheckReplay(Feedback(controllers.back()), data.schema, episode);
  }
  return controllers;
}

}  // namespace farstep
