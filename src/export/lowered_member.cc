#include "export/lowered_member.h"

#include <algorithm>
#include <utility>

#include "export/lowered_space.h"
#include "model/stepper.h"

namespace farstep::internal {
namespace {

Value Activated(Activation activation, Value x) {
  switch (activation) {
    case Activation::kRelu:
      return Apply(Op::kRelu, {x});
    case Activation::kSilu:
      return x * Apply(Op::kSigmoid, {x});
    case Activation::kTanh:
      return Apply(Op::kTanh, {x});
    case Activation::kCubic:
      return x * x * (x * (1.0 / 6));
  }
  return x;
}

Value Affine(const Network& network, const Layer& layer, Value inputs, std::size_t outputs) {
  std::vector<double> weights;
  std::vector<double> biases;
  for (std::size_t row = 0; row < layer.inputs; ++row) {
    const float* first = &network.weights()[layer.offset + row * layer.stride];
    std::vector<double>& into = row == layer.bias_row ? biases : weights;
    into.insert(into.end(), first, first + outputs);
  }
  return MatrixProduct(inputs, Lift(inputs, std::move(weights))) + biases;
}

Value StateInputs(const Dynamics& member, MemberState state) {
  const Value features = LoweredSpace(member.space).Features(state.logged);
  return Join(
      {(features - member.scaling.feature_center) * member.scaling.feature_gain, state.hidden});
}

Value Bounded(Value z) { return Clamp<double>(z, -kHiddenBound, kHiddenBound); }

// Integrals apply in order. They go together for as long as none needs the result of another.
Value AddIntegrals(const Dynamics& member, Value logged, Value change) {
  const std::vector<Integral>& integrals = member.form.integrals;
  for (auto next = integrals.begin(); next != integrals.end();) {
    Indices channels;
    Indices sources;
    Indices columns;
    std::vector<double> gains;
    const auto changed = [&](std::size_t k) { return std::ranges::count(channels, k) > 0; };
    for (; next != integrals.end() && !changed(next->source) && !changed(next->channel); ++next) {
      channels.push_back(next->channel);
      sources.push_back(next->source);
      columns.push_back(member.space.BlockOfChannel(next->source).columns[0]);
      gains.push_back(next->gain);
    }
    const Value speeds = Gather(logged, columns) + 0.5 * Gather(change, sources);
    change = Replace(change, channels, Gather(change, channels) + gains * speeds);
  }
  return change;
}

}  // namespace

Value LowerNetwork(const Network& network, Value inputs, std::size_t outputs) {
  const NetworkShape& shape = network.shape();
  const Value narrow = Cast(inputs, Type::kFloat);
  Value x = narrow;
  for (std::size_t k = 0; k < shape.hidden.size(); ++k) {
    const Layer& layer = network.layers()[k];
    x = Activated(shape.activation, Affine(network, layer, x, layer.outputs));
  }
  if (shape.linear_path && !shape.hidden.empty()) x = Join({narrow, x});
  return Cast(Affine(network, network.layers().back(), x, outputs), Type::kDouble);
}

MemberState LowerStart(const Dynamics& member, Value observation) {
  return {LoweredSpace(member.space).Normalize(observation),
          Zeros(observation, member.form.hidden_state)};
}

MemberStep LowerStep(const Dynamics& member, MemberState state, Value action) {
  const Scaling& scaling = member.scaling;
  const std::size_t channels = member.space.tangent_size();
  const Value inputs =
      Join({StateInputs(member, state), (action - scaling.action_center) * scaling.action_gain});
  const Value head = LowerNetwork(member.step, inputs, member.variance_row());
  const Value targets =
      scaling.target_center + scaling.target_scale * Slice(head, 0, member.targets());
  const Value change = AddIntegrals(member, state.logged, Slice(targets, 0, channels));
  const Value from = member.form.delta ? state.logged : Lift(change, scaling.origin);
  const Value hidden_change =
      scaling.hidden_rate * Slice(head, member.targets(), member.form.hidden_state);
  return {{LoweredSpace(member.space).Plus(from, change), Bounded(state.hidden + hidden_change)},
          Slice(targets, channels, member.outputs)};
}

MemberState LowerCorrection(const Dynamics& member, MemberState state, Value observation,
                            Value row) {
  if (member.form.history == 0) return LowerStart(member, observation);
  const LoweredSpace space(member.space);
  const std::vector<double>& scales = member.scaling.innovation_scale;
  std::vector<double> gains;
  std::vector<double> follows;
  for (const double scale : scales) {
    gains.push_back(Inverse(scale));
    follows.push_back(scale > 0 ? 0 : 1);
  }
  const Value innovation = space.Minus(observation, state.logged);
  const Value scaled = innovation * gains;
  const auto history = static_cast<double>(member.form.history);
  const Value inputs = Join({Slice(StateInputs(member, state), 0, member.corrector_state_inputs()),
                             scaled, scaled / (IfLess(row, history, row, history) + 1)});
  const Value gain = LowerNetwork(member.corrector, inputs, member.corrector.shape().outputs);
  return {space.Plus(state.logged, scales * Slice(gain, 0, scales.size()) + follows * innovation),
          Bounded(state.hidden + Slice(gain, scales.size(), member.form.hidden_state))};
}

}  // namespace farstep::internal
