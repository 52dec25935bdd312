// What learns, and the real transitions that it learns from.
#ifndef FARSTEP_RL_AGENT_H_
#define FARSTEP_RL_AGENT_H_

#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/monitor.h"
#include "base/team.h"
#include "farstep/model.h"
#include "rl/actor.h"
#include "rl/replay_buffer.h"
#include "rl/sac.h"

namespace farstep::internal {

struct Agent {
  Agent(Actor untrained, const SacSettings& settings, std::size_t capacity, Random random);

  Actor actor;
  InputMoments moments;
  Sac sac;
  ReplayBuffer real;
};

struct Diverged : std::runtime_error {
  explicit Diverged(std::size_t step);
};

// Appends the step of `episode` from `row`, between those two estimates of its states.
void AppendStep(const Actor& actor, const Episode& episode, std::size_t row, const double* state,
                const double* next_state, ReplayBuffer& buffer);

// Appends every step of the episodes, whose one output is the reward, as seen through the model's
// filter. Returns the deviation, by channel, of what the filter failed to foresee in each row.
std::vector<double> AppendFiltered(const Actor& actor, const Model& model,
                                   std::span<const Episode> episodes, ReplayBuffer& buffer,
                                   Team& team, const Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_RL_AGENT_H_
