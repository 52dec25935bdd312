#include "control/system_reward.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "control/predictor.h"

namespace farstep::internal {
namespace {

const double* Arranged(const double* rows, const std::vector<std::size_t>& places,
                       std::size_t lanes, Doubles& scratch) {
  if (std::ranges::is_sorted(places)) return rows;
  for (std::size_t c = 0; c < places.size(); ++c)
    std::copy_n(rows + c * lanes, lanes, &scratch[places[c] * lanes]);
  return scratch.data();
}

}  // namespace

SystemReward::SystemReward(const System& system, const Schema& schema, std::size_t lanes)
    : equations_(&EquationsOf(system)),
      terminates_(system.info().terminates),
      map_(MatchSystem(schema, system.info().schema)),
      states_(schema.state.size() * lanes),
      actions_(schema.action.size() * lanes),
      rewards_(lanes),
      going_(lanes),
      ended_(lanes) {
  if (!system.info().rewarded) {
    throw std::invalid_argument(
        fmt::format("\"{}\" has no reward. Give a target.", system.info().name));
  }
  for (const std::string& name : system.info().schema.state)
    PlaceOf(schema.state, name, "The system's reward, as a state of the model,");
}

void SystemReward::Start() { std::ranges::fill(going_, 1.0); }

FARSTEP_VECTORIZED void SystemReward::Add(StepArrays arrays, double* costs) {
  const std::size_t lanes = arrays.lanes;
  const double* states = Arranged(arrays.states, map_.states, lanes, states_);
  equations_->Reward(states, Arranged(arrays.actions, map_.actions, lanes, actions_), lanes,
                     rewards_.data());
  for (std::size_t l = 0; l < lanes; ++l) costs[l] -= going_[l] * rewards_[l];
  if (!terminates_) return;
  equations_->Terminated(states, lanes, ended_.data());
  for (std::size_t l = 0; l < lanes; ++l) going_[l] *= 1 - ended_[l];
}

}  // namespace farstep::internal
