// The options of a run, checked and with their defaults filled in.
#ifndef FARSTEP_RL_PLAN_H_
#define FARSTEP_RL_PLAN_H_

#include <cstddef>
#include <vector>

#include "farstep/system.h"
#include "farstep/train_policy.h"
#include "fit/growing_ensemble.h"
#include "model/archive.h"
#include "rl/actor.h"
#include "rl/sac.h"

namespace farstep::internal {

// Every option that the algorithm uses has a value. One that it does not use is refused.
struct PolicyPlan : TrainPolicyOptions {
  // Either the system or the logs may be null. `schema` has the policy's columns. Throws
  // std::invalid_argument for what cannot be run.
  PolicyPlan(const TrainPolicyOptions& options, const Schema& schema, const SystemInfo* real,
             const Dataset* logs);

  [[nodiscard]] bool offline() const { return algorithm == Algorithm::kOffline; }
  [[nodiscard]] bool imagines() const { return algorithm != Algorithm::kSac; }
  [[nodiscard]] std::size_t RolloutLength(std::size_t step) const;

  [[nodiscard]] Actor MakeActor(const Schema& schema) const;
  [[nodiscard]] SacSettings Sac() const;
  [[nodiscard]] GrowthOptions Growth() const;

  std::vector<double> low;
  std::vector<double> high;
  // All that shapes the policy at a given step. A checkpoint resumes only under the same.
  NamedSettings settings;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_PLAN_H_
