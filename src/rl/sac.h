// Soft actor-critic with twin critics and a tuned temperature.
#ifndef FARSTEP_RL_SAC_H_
#define FARSTEP_RL_SAC_H_

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "base/random.h"
#include "base/team.h"
#include "farstep/settings.h"
#include "model/archive.h"
#include "nn/optimizer.h"
#include "rl/actor.h"
#include "rl/replay_buffer.h"
#include "rl/sac_block.h"

namespace farstep::internal {

// TrainPolicyOptions explains them.
struct SacSettings {
  std::size_t batch_size = 256;
  double learning_rate = 3e-4;
  double discount = 0.99;
  double target_rate = 0.005;
  double target_entropy = -1;
  double temperature = 1;
  double real_share = 1;
  Precision precision = Precision::kFloat32;
};

class Sac {
 public:
  // Gives `actor` fresh weights, and trains it in place. The critics have its hidden layers.
  Sac(Actor& actor, const SacSettings& settings, Random random);
  Sac(const Sac&) = delete;
  Sac& operator=(const Sac&) = delete;

  // One update of the critics, the actor and the temperature. The batch is all real if there are no
  // imagined transitions. It allocates nothing, and its result does not depend on the team.
  SacSums Update(const ReplayBuffer& real, const ReplayBuffer* imagined, Team& whole_team);

  [[nodiscard]] std::size_t updates() const { return updates_; }
  [[nodiscard]] double temperature() const;
  [[nodiscard]] const Twins& critics() const { return critics_; }
  [[nodiscard]] const Twins& targets() const { return targets_; }

  // With the actor.
  template <class Archive>
  void Transfer(Archive& archive) {
    archive.Plain(updates_);
    archive.Plain(heat_);
    Actor::Transfer(archive, *actor_);
    for (Twins* twins : {&critics_, &targets_}) {
      for (Network& network : *twins) TransferWeights(archive, network);
    }
    for (NetworkOptimizer& optimizer : optimizers_) optimizer.Transfer(archive);
    if (Archive::kReads) SetPrecision();
  }

 private:
  // Adam's state for the temperature's logarithm, which is the first lane.
  struct Heat {
    std::array<float, kVector> logarithm{};
    std::array<float, kVector> mean{};
    std::array<float, kVector> square{};
  };

  void SetPrecision();
  void Fill(std::size_t block, const ReplayBuffer& real, const ReplayBuffer& rest);

  Actor* actor_;
  SacSettings settings_;
  Random random_;
  bool shared_;
  Team alone_{1};
  Twins critics_;
  Twins targets_;
  // These two are for the actor and then each critic.
  std::vector<NetworkOptimizer> optimizers_;
  std::array<std::vector<const BackwardPass*>, 3> passes_;
  std::vector<std::unique_ptr<SacBlock>> blocks_;
  Heat heat_;
  std::size_t updates_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_SAC_H_
