#include "rl/actor.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/gaussian.h"

namespace farstep::internal {
namespace {

// Its inverse still fits a float.
constexpr double kLeastDeviation = 1e-30;

}  // namespace

InputScale::InputScale(const Schema& schema)
    : space(schema),
      origin(space.feature_size()),
      ones(origin.size(), 1.0),
      shift(origin.size()),
      gain(origin.size()) {}

void InputScale::Features(const double* states, float* features, std::size_t lanes) const {
  space.Features(states, origin.data(), ones.data(), features, lanes);
}

FARSTEP_VECTORIZED void InputScale::Standardize(const float* features, float* inputs,
                                                std::size_t lanes) const {
  for (std::size_t f = 0; f < shift.size(); ++f) {
    const float mean = shift[f];
    const float factor = gain[f];
    for (std::size_t i = f * lanes; i < (f + 1) * lanes; ++i) {
      const float value = (features[i] - mean) * factor;
      const float above = value < -kInputBound ? -kInputBound : value;
      inputs[i] = above > kInputBound ? kInputBound : above;
    }
  }
}

InputMoments::InputMoments(InputScale& scale)
    : scale_(&scale), moments_(scale.origin.size()), features_(scale.origin.size()) {}

void InputMoments::Add(const double* state) {
  InputScale& scale = *scale_;
  scale.space.Features(state, scale.origin.data(), scale.ones.data(), features_.data(), 1);
  if (count_++ == 0) features_.swap(scale.origin);
  for (std::size_t f = 0; f < features_.size(); ++f) moments_[f].Add(features_[f]);
}

void InputMoments::Publish() {
  for (const StateSpace::Block& block : scale_->space.blocks()) {
    // One gain for a block, or the cosine of a small angle would be blown up.
    double deviation = 0;
    for (std::size_t f = block.feature; f < block.feature + block.features(); ++f) {
      scale_->shift[f] = static_cast<float>(moments_[f].mean());
      deviation = std::max(deviation, moments_[f].deviation());
    }
    std::fill_n(&scale_->gain[block.feature], block.features(),
                deviation > kLeastDeviation ? static_cast<float>(1 / deviation) : 0.0F);
  }
}

Actor::Actor(const Schema& schema, std::vector<int> hidden)
    : scale(schema),
      low(schema.action.size(), -1.0),
      high(schema.action.size(), 1.0),
      network({.inputs = scale.origin.size(),
               .hidden = std::move(hidden),
               .outputs = 2 * schema.action.size()}) {}

void Actor::ToActions(const float* unit_actions, double* actions, std::size_t lanes) const {
  for (std::size_t k = 0; k < low.size(); ++k) {
    const double middle = std::midpoint(low[k], high[k]);
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) {
      actions[i] = std::clamp(middle + (high[k] - middle) * unit_actions[i], low[k], high[k]);
    }
  }
}

void Actor::ToUnitActions(const double* actions, float* unit_actions) const {
  for (std::size_t k = 0; k < low.size(); ++k) {
    const double middle = std::midpoint(low[k], high[k]);
    const double unit = high[k] > middle ? (actions[k] - middle) / (high[k] - middle) : 0;
    unit_actions[k] = static_cast<float>(std::clamp(unit, -1.0, 1.0));
  }
}

ActorPass::ActorPass(const Actor& actor, std::size_t lanes)
    : actor_(&actor),
      lanes_(lanes),
      forward_(actor.network, lanes),
      actions_(actor.low.size() * lanes),
      unit_actions_(Padded(actions_.size())),
      scratch_(4 * unit_actions_.size()) {}

void ActorPass::Run(const float* features, Random* random) {
  actor_->scale.Standardize(features, forward_.inputs(0), lanes_);
  const float* head = forward_.Run(0);
  const std::size_t count = unit_actions_.size();
  float* log_deviation = scratch_.data();
  float* noise = log_deviation + count;
  // In one lane, these rows would not start on a whole vector.
  std::copy_n(head + actions_.size(), actions_.size(), log_deviation);
  if (random != nullptr) {
    FillNormal(*random, count, noise);
  } else {
    std::fill_n(noise, count, 0.0F);
  }
  Squash(head, log_deviation, noise, count, noise + count, unit_actions_.data(), noise + 2 * count);
  actor_->ToActions(unit_actions_.data(), actions_.data(), lanes_);
}

}  // namespace farstep::internal
