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

  // In this order. The calls for the two twins may run at once, and so may the last two kinds.
  void Act();
  void Judge(std::size_t twin);
  void DifferentiateCritic(std::size_t twin, float discount, float temperature);
  void DifferentiateActor(float temperature);

  [[nodiscard]] SacSums sums() const;
  [[nodiscard]] const Floats& targets() const { return twins_[0].targets; }  // y
  [[nodiscard]] const BackwardPass& actor_gradient() const { return actor_back_; }
  [[nodiscard]] const BackwardPass& critic_gradient(std::size_t k) const { return twins_[k].back; }

 private:
  struct Draw {
    Floats actions;
    Floats log_densities;  // By action, and then the first row becomes their sum.
  };
  // What one critic's thread writes.
  struct alignas(64) Twin {
    Twin(const Network& weights, const Network& slow_weights, std::size_t lanes);

    ForwardPass critic;
    ForwardPass target;
    BackwardPass back;
    const float* next_values = nullptr;    // The target's, at (s', a').
    Floats drawn_values;                   // At (s, ã).
    const float* slopes = nullptr;         // Of those, by ã.
    const float* logged_values = nullptr;  // At (s, a).
    Floats targets;
    Floats squares;
  };

  // Both are at the state in that row of the block.
  void Sample(std::size_t row, const float* noise, Draw& draw);
  const float* Value(ForwardPass& pass, const float* actions, std::size_t row);

  RowLayout layout_;
  std::size_t used_;
  std::size_t lanes_;
  Floats shares_;  // Of the batch's mean, by lane.
  Floats transitions_;
  Floats noise_;
  Floats offsets_;
  Draw next_;
  Draw drawn_;
  Floats lower_values_;
  ForwardPass actor_;
  BackwardPass actor_back_;
  const float* head_ = nullptr;
  std::array<Twin, 2> twins_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_SAC_BLOCK_H_
