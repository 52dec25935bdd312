#include "rl/agent.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "rl/filter.h"

namespace farstep::internal {
namespace {

struct Filtered {
  std::vector<double> states;
  std::vector<double> surprise;  // The sum of the absolute innovations.
};

Filtered FilterEpisode(const Model& model, const StateSpace& space, const Episode& episode,
                       const Monitor& monitor) {
  const std::size_t actions = model.schema().action.size();
  Filtered filtered{episode.states, std::vector<double>(space.tangent_size())};
  std::vector<double> innovation(space.tangent_size());
  Filter filter(model);
  filter.Start(episode.states.data());
  for (std::size_t row = 1; row < episode.rows && !monitor.stopped(); ++row) {
    const double* observation = &episode.states[row * space.size()];
    filter.Update(&episode.actions[(row - 1) * actions], observation);
    std::ranges::copy(filter.state(), &filtered.states[row * space.size()]);
    space.Minus(observation, filter.forecast().data(), innovation.data(), 1);
    for (std::size_t c = 0; c < innovation.size(); ++c) {
      filtered.surprise[c] += std::abs(innovation[c]);
    }
  }
  return filtered;
}

}  // namespace

Agent::Agent(Actor untrained, const SacSettings& settings, std::size_t capacity, Random random)
    : actor(std::move(untrained)),
      moments(actor.scale),
      sac(actor, settings, random),
      real(LayoutOf(actor), capacity) {}

Diverged::Diverged(std::size_t step)
    : std::runtime_error(fmt::format("Learning diverged at step {}. Lower learning_rate or "
                                     "discount, or scale the reward down.",
                                     step)) {}

void AppendStep(const Actor& actor, const Episode& episode, std::size_t row, const double* state,
                const double* next_state, ReplayBuffer& buffer) {
  const RowLayout& layout = buffer.layout();
  float* values = buffer.Append();
  actor.ToUnitActions(&episode.actions[row * layout.actions], values);
  actor.scale.Features(state, values + layout.state(), 1);
  actor.scale.Features(next_state, values + layout.next(), 1);
  values[layout.reward()] = static_cast<float>(episode.outputs[row]);
  const bool last = row + 2 == episode.rows;
  values[layout.continues()] = last && episode.ending == Episode::Ending::kTerminated ? 0 : 1;
}

std::vector<double> AppendFiltered(const Actor& actor, const Model& model,
                                   std::span<const Episode> episodes, ReplayBuffer& buffer,
                                   Team& team, const Monitor& monitor) {
  const StateSpace& space = actor.scale.space;
  std::vector<Filtered> filtered(episodes.size());
  team.For(episodes.size(), [&](std::size_t k, std::size_t /*worker*/) {
    filtered[k] = FilterEpisode(model, space, episodes[k], monitor);
  });
  std::vector<double> deviations(space.tangent_size());
  double steps = 0;
  for (std::size_t k = 0; k < episodes.size(); ++k) {
    const double* state = filtered[k].states.data();
    for (std::size_t row = 0; row + 1 < episodes[k].rows; ++row, ++steps, state += space.size()) {
      AppendStep(actor, episodes[k], row, state, state + space.size(), buffer);
    }
    std::ranges::transform(deviations, filtered[k].surprise, deviations.begin(), std::plus());
  }
  // From the mean absolute value, which a few impacts sway less than they would the mean square.
  for (double& sum : deviations) sum *= std::sqrt(std::numbers::pi / 2) / std::max(steps, 1.0);
  return deviations;
}

}  // namespace farstep::internal
