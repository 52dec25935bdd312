// The model-based part of a run: fitting the world, and the rounds of rollouts in it.
#ifndef FARSTEP_RL_IMAGINATION_H_
#define FARSTEP_RL_IMAGINATION_H_

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "rl/agent.h"
#include "rl/pacer.h"
#include "rl/plan.h"
#include "rl/rollouts.h"

namespace farstep::internal {

// Each call leaves it whole, even one that is stopped, and may then be made again.
class Imagination {
 public:
  // All must outlive it.
  Imagination(const PolicyPlan& plan, Agent& agent, Team& team, Pacer& pacer, Random random);

  // Offline: gives the agent the logs through the model's filter, and learns their outcomes, unless
  // a checkpoint has brought those.
  void Adopt(const Model& model, std::span<const Episode> episodes);
  // MBPO: refits the model and the outcomes, once for a given step. If the model filters, the
  // agent's real transitions are made again. There is no model until an episode is long enough.
  void Refit(const Schema& schema, std::span<const Episode> episodes, std::size_t dropped_steps,
             std::size_t step);
  // Completes the round of this step.
  void Imagine(std::span<const Episode> episodes, std::size_t step, RolloutSums& sums);

  [[nodiscard]] const Model* model() const { return world_ ? &world_->model : nullptr; }
  [[nodiscard]] double model_error() const { return marks_.model_error; }
  [[nodiscard]] const ReplayBuffer& buffer() const { return data_.buffer(); }

  void Transfer(ByteWriter& writer);
  void Transfer(ByteReader& reader);

 private:
  static constexpr std::size_t kNever = std::numeric_limits<std::size_t>::max();
  struct Marks {
    std::size_t refitted_at = kNever;
    std::size_t imagined_at = kNever;
    double model_error = std::numeric_limits<double>::quiet_NaN();
  };

  [[nodiscard]] Outcomes LastOutcomes() const;

  const PolicyPlan* plan_;
  Agent* agent_;
  Team* team_;
  Pacer* pacer_;
  Random random_;
  Marks marks_;
  std::optional<Model> ranked_;  // Every member, of which the world has the elites.
  std::optional<World> world_;
  ImaginedData data_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_IMAGINATION_H_
