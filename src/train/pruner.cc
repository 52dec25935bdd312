#include "train/pruner.h"

#include <algorithm>
#include <span>

namespace farstep::internal {
namespace {

// The first layer's weights from the actions, in an array laid out like the step network's.
template <class Weights>
auto FromActions(const Dynamics& member, Weights& weights) {
  const Layer& first = member.step.layers().front();
  return std::span(weights).subspan(first.offset + member.state_inputs() * first.stride,
                                    member.form.hidden.empty() ? 0 : member.actions * first.stride);
}

FARSTEP_VECTORIZED void SoftThreshold(std::span<float> weights, float threshold) {
  for (float& weight : weights) {
    const float above = weight < -threshold ? -threshold : weight;
    weight -= above > threshold ? threshold : above;
  }
}

}  // namespace

void MakeAffine(Dynamics& member) {
  std::ranges::fill(FromActions(member, member.step.weights()), 0.0F);
}

bool IsAffine(const Dynamics& member) {
  const auto weights = FromActions(member, member.step.weights());
  return !weights.empty() && std::ranges::all_of(weights, [](float w) { return w == 0; });
}

Pruner::Pruner(Dynamics& member, double sparsity)
    : member_(&member), sparsity_(sparsity), affine_(IsAffine(member)) {}

void Pruner::Mask(Floats& gradient) const {
  if (affine_) std::ranges::fill(FromActions(*member_, gradient), 0.0F);
}

void Pruner::Shrink(double rate) const {
  // SOAP's rotations leak rounding into rows that have no gradient.
  if (affine_) MakeAffine(*member_);
  if (sparsity_ == 0) return;
  Network& network = member_->step;
  for (const Layer& layer : network.layers()) {
    const auto weights = std::span(network.weights()).subspan(layer.offset, layer.size());
    const auto threshold = static_cast<float>(rate * sparsity_);
    SoftThreshold(weights.first(layer.bias_row * layer.stride), threshold);
    SoftThreshold(weights.subspan((layer.bias_row + 1) * layer.stride), threshold);
    network.Pair(layer, 0, layer.inputs);
  }
}

}  // namespace farstep::internal
