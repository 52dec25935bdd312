// The losses of soft actor-critic (Haarnoja et al., 2018) and their gradients, for part of a batch.
#ifndef FARSTEP_RL_SAC_BLOCK_H_
#define FARSTEP_RL_SAC_BLOCK_H_

#include <array>
#include <cstddef>

#include "kernels/buffer.h"
#include "nn/backward.h"
#include "nn/forward.h"
#include "rl/replay_buffer.h"

namespace farstep::internal {

// A critic maps [unit action; state] to one value.
using Twins = std::array<Network, 2>;

// Sums over transitions.
struct SacSums {
  double count = 0;
  double squared_error = 0;  // The mean of the two critics'.
  double value = 0;          // The lower critic's, at the actor's action.
  double log_density = 0;

  void operator+=(const SacSums& other);
};

// With a' drawn at s' and ã at s, at the temperature T:
//
//   y      = r + discount * continues * (min_k target_k(s', a') - T log p(a' | s'))
//   critic = mean of (critic_k(s, a) - y)^2 / 2
//   actor  = mean of T log p(ã | s) - min_k critic_k(s, ã)
//
// All gradients are taken at the same weights. Only the constructor allocates.
class SacBlock {
 public:
  // The networks must outlive it. `used` transitions of a batch of `batch_size` are in this block.
  SacBlock(const Network& actor, const Twins& critics, const Twins& targets, RowLayout layout,
           std::size_t used, std::size_t batch_size);
  SacBlock(const SacBlock&) = delete;
  SacBlock& operator=(const SacBlock&) = delete;

  [[nodiscard]] std::size_t lanes() const { return lanes_; }
  // For the caller to fill, spare lanes too: a standardised block of transitions, and standard
  // normal values for a' and then for ã, as [2 * actions][lanes].
  Floats& transitions() { return transitions_; }
  Floats& noise() { return noise_; }

  void Run(float discount, float temperature);

  [[nodiscard]] const SacSums& sums() const { return sums_; }
  [[nodiscard]] const Floats& targets() const { return targets_; }  // y
  [[nodiscard]] const BackwardPass& actor_gradient() const { return actor_back_; }
  [[nodiscard]] const BackwardPass& critic_gradient(std::size_t k) const { return critic_back_[k]; }

 private:
  using Passes = std::array<ForwardPass, 2>;
  using Values = std::array<const float*, 2>;

  // Draws actions at the state in that row of the block, and returns the actor's outputs.
  const float* Draw(std::size_t row, const float* noise);
  Values Judge(Passes& passes, const float* actions, std::size_t row);
  void FindTargets(float discount, float temperature);
  void DifferentiateActor(float temperature);
  void DifferentiateCritics();

  RowLayout layout_;
  std::size_t used_;
  std::size_t lanes_;
  Floats shares_;  // Of the batch's mean, by lane.
  Floats transitions_;
  Floats noise_;
  Floats offsets_;
  Floats actions_;
  Floats log_densities_;  // By action; after Draw, the first row holds their sum.
  Floats targets_;
  Floats terms_;
  ForwardPass actor_;
  Passes critic_;
  Passes target_;
  BackwardPass actor_back_;
  std::array<BackwardPass, 2> critic_back_;
  SacSums sums_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_SAC_BLOCK_H_
