#include "rl/collector.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "data/statistics.h"

namespace farstep::internal {

Collector::Collector(System& system, Agent& agent, const Model& filter, std::size_t episode_steps,
                     std::size_t capacity, Random random)
    : system_(&system),
      schema_(system.info().schema),
      agent_(&agent),
      episode_steps_(episode_steps),
      capacity_(capacity),
      random_(random),
      filter_(filter),
      pass_(agent.actor, 1),
      observation_(schema_.state.size()),
      estimate_(observation_),
      action_(schema_.action.size()),
      scratch_(agent.real.layout().width()) {
  schema_.output = {"reward"};
}

bool Collector::between_episodes() const {
  return episodes_.empty() || episodes_.back().ending != Episode::Ending::kUnknown;
}

std::uint64_t Collector::Seed(std::size_t episode) const {
  return random_.Fork(0).Fork(episode).Bits();
}

void Collector::Record(Episode& episode, double reward) {
  if (!AllFinite(observation_) || !std::isfinite(reward)) {
    throw std::runtime_error(fmt::format(
        "\"{}\" gave a state or reward that is not finite, on row {} of episode {}. Narrow the "
        "actions' bounds, or shorten the episodes.",
        system_->info().name, episode.rows, episode.name));
  }
  if (episode.rows++ > 0) {
    std::ranges::copy(action_, episode.actions.end() - std::ssize(action_));
    episode.outputs.back() = reward;
  }
  episode.states.insert(episode.states.end(), observation_.begin(), observation_.end());
  episode.actions.resize(episode.rows * action_.size(), std::nan(""));
  episode.outputs.push_back(std::nan(""));
  agent_->moments.Add(observation_.data());
  agent_->moments.Publish();
}

void Collector::Begin() {
  system_->Reset(Seed(count_.episodes), observation_);
  Episode episode{.name = std::to_string(count_.episodes)};
  Record(episode, 0);
  episodes_.push_back(std::move(episode));
  ++count_.episodes;
  filter_.Start(observation_.data());
}

void Collector::ChooseAction(bool uniform) {
  Random random = random_.Fork(1).Fork(count_.steps);
  if (uniform) {
    std::generate_n(scratch_.begin(), action_.size(), [&] { return random.Uniform(-1, 1); });
    agent_->actor.ToActions(scratch_.data(), action_.data(), 1);
    return;
  }
  agent_->actor.scale.Features(filter_.state().data(), scratch_.data(), 1);
  pass_.Run(scratch_.data(), &random);
  if (!AllFinite(pass_.actions())) throw Diverged(count_.steps);
  std::ranges::copy(pass_.actions(), action_.begin());
}

std::optional<double> Collector::Step(bool uniform) {
  if (between_episodes()) Begin();
  ChooseAction(uniform);
  const Transition transition = system_->Step(action_, observation_);
  Episode& episode = episodes_.back();
  Record(episode, transition.reward);
  ++count_.steps;
  if (transition.terminated) {
    episode.ending = Episode::Ending::kTerminated;
  } else if (transition.timed_out || episode.rows > episode_steps_) {
    episode.ending = Episode::Ending::kTimedOut;
  }
  std::ranges::copy(filter_.state(), estimate_.begin());
  filter_.Update(action_.data(), observation_.data());
  AppendStep(agent_->actor, episode, episode.rows - 2, estimate_.data(), filter_.state().data(),
             agent_->real);
  if (!between_episodes()) return {};
  const double total = Return(episode);
  DropOldEpisodes();
  return total;
}

// Several at a time, since the rest have to move.
void Collector::DropOldEpisodes() {
  const auto kept = [&] { return count_.steps - count_.dropped_steps; };
  if (kept() <= capacity_ + capacity_ / 8) return;
  auto first = episodes_.begin();
  for (; kept() - (first->rows - 1) >= capacity_; ++first) count_.dropped_steps += first->rows - 1;
  episodes_.erase(episodes_.begin(), first);
}

void Collector::SetFilter(const Model& filter) {
  filter_ = Filter(filter);
  if (!between_episodes()) filter_.Follow(episodes_.back());
}

bool Collector::Restore() {
  if (between_episodes()) return true;
  Episode& episode = episodes_.back();
  system_->Reset(Seed(count_.episodes - 1), observation_);
  for (std::size_t row = 0; row < episode.rows; ++row) {
    if (row > 0) {
      system_->Step(std::span(episode.actions).subspan((row - 1) * action_.size(), action_.size()),
                    observation_);
    }
    if (!std::equal(observation_.begin(), observation_.end(),
                    &episode.states[row * observation_.size()])) {
      episode.ending = Episode::Ending::kTimedOut;
      return false;
    }
  }
  filter_.Follow(episode);
  return true;
}

}  // namespace farstep::internal
