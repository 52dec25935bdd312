// From states to actions: the inputs' scaling, the network and the actions' bounds.
#ifndef FARSTEP_RL_ACTOR_H_
#define FARSTEP_RL_ACTOR_H_

#include <cstddef>
#include <span>
#include <vector>

#include "base/random.h"
#include "data/state_space.h"
#include "data/statistics.h"
#include "kernels/buffer.h"
#include "model/archive.h"
#include "nn/forward.h"
#include "nn/network.h"

namespace farstep::internal {

// No network sees an input further than this from the mean, in deviations.
inline constexpr float kInputBound = 10;

// Transitions are stored as features, less those of the first state seen, so that float32 loses
// nothing to a large offset. They are standardised as they are used, since the data's moments move:
//
//   input = clamp((features(s) - origin - shift) * gain)
//
// Arrays are [rows][lanes].
struct InputScale {
  explicit InputScale(const Schema& schema);

  void Features(const double* states, float* features, std::size_t lanes) const;
  // `inputs` may be `features`.
  void Standardize(const float* features, float* inputs, std::size_t lanes) const;

  StateSpace space;
  std::vector<double> origin;
  std::vector<double> ones;
  std::vector<float> shift;
  std::vector<float> gain;
};

// Keeps a scale in step with the states seen.
class InputMoments {
 public:
  explicit InputMoments(InputScale& scale);

  void Add(const double* state);
  // Sets the shift and the gain.
  void Publish();

  template <class Archive>
  void Transfer(Archive& archive) {
    archive.Plain(count_);
    archive.Plain(moments_.data(), moments_.size());
  }

 private:
  InputScale* scale_;
  std::size_t count_ = 0;
  std::vector<Moments> moments_;
  std::vector<double> features_;
};

// The network gives the mean and then the log deviation of each action, before a tanh takes it to
// the range [-1, 1], which stands for [low, high].
struct Actor {
  Actor(const Schema& schema, std::vector<int> hidden);

  // Both are [actions][lanes].
  void ToActions(const float* unit_actions, double* actions, std::size_t lanes) const;
  // For one action vector, which is held to the bounds.
  void ToUnitActions(const double* actions, float* unit_actions) const;

  template <class Archive, class Self>
  static void Transfer(Archive& archive, Self& actor) {
    for (auto* values : {&actor.scale.origin, &actor.low, &actor.high}) {
      archive.Values(values->data(), values->size());
    }
    for (auto* values : {&actor.scale.shift, &actor.scale.gain}) {
      archive.Values(values->data(), values->size());
    }
    TransferWeights(archive, actor.network);
  }

  InputScale scale;
  std::vector<double> low;
  std::vector<double> high;
  Network network;
};

// Scratch memory for choosing actions in 1 lane or a multiple of kVector.
class ActorPass {
 public:
  ActorPass(const Actor& actor, std::size_t lanes);

  // Samples with `random`, or without it takes the tanh of the mean.
  void Run(const float* features, Random* random);

  [[nodiscard]] const float* unit_actions() const { return unit_actions_.data(); }
  [[nodiscard]] std::span<const double> actions() const { return actions_; }

 private:
  const Actor* actor_;
  std::size_t lanes_;
  ForwardPass forward_;
  Doubles actions_;
  Floats unit_actions_;
  Floats scratch_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_ACTOR_H_
