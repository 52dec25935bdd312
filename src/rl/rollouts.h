// Short rollouts of the actor in a model, branched from real rows (Janner et al., 2019).
#ifndef FARSTEP_RL_ROLLOUTS_H_
#define FARSTEP_RL_ROLLOUTS_H_

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "data/windows.h"
#include "rl/imagined_step.h"
#include "rl/outcomes.h"

namespace farstep::internal {

// All that it takes to imagine a transition.
struct World {
  Model model;
  std::vector<double> innovation;  // From AppendFiltered.
  Outcomes outcomes;
};

struct RolloutSums {
  double rollouts = 0;
  double steps = 0;
  double reward = 0;
  double diverged = 0;

  void operator+=(const RolloutSums& other);
};

// Scratch memory for one thread. What it is given must outlive it.
class RolloutBlock {
 public:
  static constexpr std::size_t kLanes = 4 * kVector;

  // `starts` numbers the real transitions.
  RolloutBlock(const World& world, const Actor& actor, const WindowIndex& starts, double penalty);

  // Imagines `count` rollouts, up to kLanes, and appends their transitions to `rows`. One ends
  // where it terminates or strays to the inputs' bound. A step that is not finite is dropped and
  // counted.
  RolloutSums Run(std::size_t count, std::size_t length, Random random, std::vector<float>& rows);

 private:
  void Start(Random& random);
  void Step(Random& random);
  float* Row(std::size_t row) { return &block_[row * kLanes]; }

  const Actor* actor_;
  const WindowIndex* starts_;
  std::size_t history_;
  float penalty_;
  RowLayout layout_;
  ImaginedStep model_;
  ActorPass pass_;
  OutcomePass outcomes_;
  std::vector<Window> windows_;
  Floats block_;
  Floats standardized_;
};

// The transitions of the newest rounds of rollouts.
class ImaginedData {
 public:
  ImaginedData(RowLayout layout, std::size_t most_in_round, std::size_t kept_rounds);

  void BeginRound();
  // Adds some of the rollouts that this round lacks of `rollouts`: a few milliseconds' worth.
  void Extend(std::span<RolloutBlock> by_worker, std::size_t rollouts, std::size_t length,
              const Random& random, Team& team, RolloutSums& total);

  [[nodiscard]] std::size_t rollouts_in_round() const { return rollouts_in_round_; }
  [[nodiscard]] const ReplayBuffer& buffer() const { return buffer_; }

  template <class Archive>
  void Transfer(Archive& archive) {
    archive.Plain(rollouts_in_round_);
    archive.List(round_sizes_);
    buffer_.Transfer(archive);
    std::size_t rows = buffer_.size();
    for (const std::size_t size : round_sizes_) {
      Require(size <= std::exchange(rows, rows - size), "a round is larger than its buffer");
    }
  }

 private:
  ReplayBuffer buffer_;
  std::size_t kept_rounds_;
  std::vector<std::size_t> round_sizes_;
  std::size_t rollouts_in_round_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_ROLLOUTS_H_
