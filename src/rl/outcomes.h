// The learned reward and termination, which work beside any model of the state.
#ifndef FARSTEP_RL_OUTCOMES_H_
#define FARSTEP_RL_OUTCOMES_H_

#include <cstddef>

#include "base/monitor.h"
#include "base/team.h"
#include "model/archive.h"
#include "nn/forward.h"
#include "rl/replay_buffer.h"

namespace farstep::internal {

// The reward is a regression on the action and both states, and the termination a logistic one on
// the next state.
class Outcomes {
 public:
  Outcomes(RowLayout layout, Random random);

  // Goes on from the weights that it has.
  void Train(const ReplayBuffer& real, const InputScale& scale, std::size_t updates, Random random,
             Team& team, const Monitor& monitor);

  template <class Archive>
  void Transfer(Archive& archive) {
    archive.Plain(seen_);
    TransferWeights(archive, reward_);
    TransferWeights(archive, ending_);
  }

 private:
  friend class OutcomePass;

  struct Seen {
    float mean_reward = 0;
    float reward_deviation = 0;
    float lowest_reward = 0;
    float highest_reward = 0;
    std::size_t terminations = 0;
  };

  RowLayout layout_;
  Seen seen_;
  Network reward_;
  Network ending_;
};

// Scratch memory for one thread.
class OutcomePass {
 public:
  OutcomePass(const Outcomes& outcomes, std::size_t lanes);

  // Reads a standardised block, and writes each lane's reward, which stays within those seen, and
  // whether it continues.
  void Run(const float* block, float* rewards, float* continues);

 private:
  const Outcomes* outcomes_;
  std::size_t lanes_;
  ForwardPass reward_;
  ForwardPass ending_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_OUTCOMES_H_
