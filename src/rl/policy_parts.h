// Everything that a policy holds.
#ifndef FARSTEP_RL_POLICY_PARTS_H_
#define FARSTEP_RL_POLICY_PARTS_H_

#include <string>

#include "farstep/model.h"
#include "farstep/policy.h"
#include "rl/actor.h"

namespace farstep::internal {

struct PolicyParts {
  Model filter;  // It names the columns. Without history, it does nothing else.
  Actor actor;
  std::string description;
};

// A copy of an actor that is being trained.
[[nodiscard]] Policy Snapshot(const Model& filter, Actor actor, std::string description);

}  // namespace farstep::internal

#endif  // FARSTEP_RL_POLICY_PARTS_H_
