// The one loop behind SAC, MBPO and offline learning.
#ifndef FARSTEP_RL_TRAINING_H_
#define FARSTEP_RL_TRAINING_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "farstep/policy_training.h"
#include "rl/checkpoint.h"
#include "rl/collector.h"
#include "rl/imagination.h"

namespace farstep::internal {

// Every random stream is keyed by the step or the episode, so a checkpoint needs to hold none.
class Training {
 public:
  // `model` has the policy's columns. It is the filter, and offline also the world, in which case
  // `logs` have those columns and the reward. All must outlive this.
  Training(const PolicyPlan& plan, const Model& model, System* system,
           std::span<const Episode> logs, PolicyCheckpoint& checkpoint, Pacer& pacer);
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;

  PolicyResult Run();

 private:
  // Since the last point of the curve.
  struct Tally {
    SacSums sac;
    RolloutSums rollouts;
    double episodes = 0;
    double returns = 0;
  };
  struct Clock {
    std::size_t step = 0;
    double earlier_seconds = 0;
    double diverged_rollouts = 0;
  };

  void Resume();
  void Learn();
  void Step();
  void PrepareRound();
  void Evaluate();
  void Announce();
  [[nodiscard]] bool Reached() const;
  [[nodiscard]] const Model& FilterModel() const;
  [[nodiscard]] Policy Current() const;
  [[nodiscard]] PolicyResult Result(StopReason reason) const;
  void Save();
  template <class Archive>
  void Transfer(Archive& archive);

  const PolicyPlan* plan_;
  Model model_;
  System* system_;
  std::span<const Episode> logs_;
  PolicyCheckpoint* checkpoint_;
  Pacer* pacer_;
  Team team_;
  Random random_;
  Agent agent_;
  std::optional<Collector> collector_;
  std::optional<Imagination> imagination_;
  Clock clock_;
  Tally tally_;
  std::vector<CurvePoint> curve_;
  std::vector<std::string> notes_;
  double saved_at_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_TRAINING_H_
