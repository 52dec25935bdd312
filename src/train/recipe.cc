#include "train/recipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "linear/least_squares.h"
#include "train/pruner.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostSampledSteps = 200'000;

// The targets of one step, before centring and scaling.
void Targets(const Dynamics& member, const Window& window, std::vector<double>& targets) {
  const StateSpace& space = member.space;
  const double* next = window.states + space.size();
  space.Minus(next, member.form.delta ? window.states : member.scaling.origin.data(),
              targets.data(), 1);
  std::copy_n(window.outputs, member.outputs, targets.begin() + space.tangent_size());
  for (const auto [channel, source, gain] : member.form.integrals) {
    const std::size_t column = space.BlockOfChannel(source).columns[0];
    targets[channel] -= gain * (window.states[column] + next[column]) / 2;
  }
}

// The turn about an axis that never moves is rounding alone, and far smaller than what errors about
// the other axes spill into it. So no channel's scale may be far below its block's.
void RaiseToBlock(const StateSpace& space, const std::vector<double>& sizes,
                  std::vector<double>& scales) {
  constexpr double kLeastShare = 0.01;
  for (const StateSpace::Block& block : space.blocks()) {
    const double least =
        kLeastShare * std::ranges::max(std::span(sizes).subspan(block.channel, block.channels()));
    for (double& scale : std::span(scales).subspan(block.channel, block.channels()))
      scale = std::max(scale, least);
  }
}

void ScaleInputs(const Corpus& corpus, Scaling& scaling) {
  const Statistics& statistics = corpus.statistics;
  for (const StateSpace::Block& block : corpus.space.blocks()) {
    // One gain for a block, or the cosine of a small angle would be blown up.
    double deviation = 0;
    for (std::size_t f = block.feature; f < block.feature + block.features(); ++f) {
      scaling.feature_center[f] = statistics.features[f].mean();
      deviation = std::max(deviation, statistics.features[f].deviation());
    }
    std::fill_n(&scaling.feature_gain[block.feature], block.features(), Inverse(deviation));
  }
  for (std::size_t c = 0; c < statistics.actions.size(); ++c) {
    scaling.action_center[c] = statistics.actions[c].mean();
    scaling.action_gain[c] = Inverse(statistics.actions[c].deviation());
  }
}

void ScaleTargets(const Corpus& corpus, Dynamics& member) {
  Scaling& scaling = member.scaling;
  scaling.origin = corpus.statistics.mean_state;
  std::vector<double> targets(member.targets());
  std::vector<Moments> moments(targets.size());
  for (const Window& window : WindowIndex(corpus.segments, 1, 1).Spread(kMostSampledSteps)) {
    Targets(member, window, targets);
    for (std::size_t k = 0; k < targets.size(); ++k) moments[k].Add(targets[k]);
  }
  for (std::size_t k = 0; k < targets.size(); ++k) {
    scaling.target_center[k] = moments[k].mean();
    scaling.target_scale[k] = moments[k].deviation();
  }
  RaiseToBlock(member.space, scaling.target_scale, scaling.target_scale);
}

Dynamics Scaled(const Recipe& recipe, const Corpus& corpus) {
  Dynamics member(corpus.schema, recipe.form);
  Scaling& scaling = member.scaling;
  if (recipe.training.scaling) {
    ScaleInputs(corpus, scaling);
    ScaleTargets(corpus, member);
  } else {
    for (auto* ones : {&scaling.feature_gain, &scaling.action_gain, &scaling.target_scale}) {
      std::ranges::fill(*ones, 1.0);
    }
  }
  for (const std::size_t k : recipe.invariant) {
    const StateSpace::Block& block = member.space.blocks()[k];
    std::fill_n(&scaling.feature_gain[block.feature], block.features(), 0.0);
  }
  return member;
}

// z starts as a bank of leaky filters of the inputs, with time constants from one row to the time
// in which the slowest state crosses its own spread.
void InitializeHiddenState(const Corpus& corpus, Dynamics& member, Random& random) {
  const double slowest = std::clamp(std::ranges::min(Paces(corpus)), 1e-3, 0.5);
  const Layer& last = member.step.layers().back();
  const std::size_t count = member.form.hidden_state;
  const std::size_t inputs = member.step.shape().inputs;
  for (std::size_t k = 0; k < count; ++k) {
    member.scaling.hidden_rate[k] = std::pow(slowest, (static_cast<double>(k) + 0.5) / count);
    if (last.input_row != 0) continue;
    const std::size_t output = member.targets() + k;
    for (std::size_t i = 0; i < inputs; ++i) {
      const bool hidden = i >= member.space.feature_size() && i < member.state_inputs();
      member.step.weight(last, i, output) =
          hidden ? 0 : static_cast<float>(random.Normal() / std::sqrt(inputs - count));
    }
    member.step.weight(last, member.space.feature_size() + k, output) = -1;
  }
}

}  // namespace

bool Recipe::operator==(const Recipe& other) const {
  TrainOptions funded_alike = other.training;
  funded_alike.updates = training.updates;
  return form == other.form && invariant == other.invariant && affine == other.affine &&
         training == funded_alike && length == other.length;
}

Corpus::Corpus(const Schema& columns, Segments parts)
    : schema(columns),
      space(columns),
      segments(std::move(parts)),
      statistics(columns, space, segments),
      spreads(Spreads(space, statistics)) {}

std::vector<double> Paces(const Corpus& corpus) {
  std::vector<double> paces;
  for (const Moments& change : Changes(corpus.space, corpus.segments, 1)) {
    const double pace = change.deviation() * Inverse(corpus.spreads[paces.size()]);
    paces.push_back(pace > 0 ? pace : 1);
  }
  return paces;
}

Dynamics Initialize(const Recipe& recipe, const Corpus& corpus, Random random) {
  Dynamics member = Scaled(recipe, corpus);
  // A long unroll has to start from hold-last, which is stable.
  member.step.Randomize(random, recipe.training.anneal ? 0 : 1);
  if (recipe.affine) MakeAffine(member);
  if (member.form.hidden_state > 0) InitializeHiddenState(corpus, member, random);
  if (member.form.history == 0) return member;

  const std::vector<Moments> changes = Changes(corpus.space, corpus.segments, 1);
  member.corrector.Randomize(random, 0.01);
  const Layer& gains = member.corrector.layers().back();
  std::vector<double> sizes(changes.size());
  for (std::size_t c = 0; c < changes.size(); ++c) {
    sizes[c] = changes[c].rms();
    member.scaling.innovation_scale[c] = changes[c].deviation();
    member.corrector.weight(gains, member.corrector_state_inputs() + c, c) = 0.7F;
  }
  RaiseToBlock(member.space, sizes, member.scaling.innovation_scale);
  return member;
}

Dynamics FitLinear(const Recipe& recipe, const Corpus& corpus, const Segments& segments) {
  Dynamics member = Scaled(recipe, corpus);
  const Scaling& scaling = member.scaling;
  const Layer& layer = member.step.layers().back();
  LeastSquares regression(layer.inputs, layer.outputs);
  std::vector<double> inputs(layer.inputs, 1);
  std::vector<double> targets(layer.outputs);
  for (const Window& window : WindowIndex(segments, 1, 1).Spread(kMostSampledSteps)) {
    std::vector<double> state(window.states, window.states + member.space.size());
    member.space.Normalize(state.data(), 1);
    member.space.Features(state.data(), scaling.feature_center.data(), scaling.feature_gain.data(),
                          inputs.data(), 1);
    for (std::size_t c = 0; c < member.actions; ++c) {
      inputs[member.state_inputs() + c] =
          (window.actions[c] - scaling.action_center[c]) * scaling.action_gain[c];
    }
    Targets(member, window, targets);
    for (std::size_t k = 0; k < targets.size(); ++k) {
      targets[k] = (targets[k] - scaling.target_center[k]) * Inverse(scaling.target_scale[k]);
    }
    regression.Add(inputs.data(), targets.data());
  }
  const std::vector<double> weights = regression.Solve();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    member.step.weight(layer, i / layer.outputs, i % layer.outputs) =
        static_cast<float>(weights[i]);
  }
  return member;
}

Dynamics MakeZero(const Schema& schema) { return {schema, {.delta = false}}; }

std::string Describe(const Recipe& recipe, const StateSpace& space) {
  const Form& form = recipe.form;
  const LossOptions& loss = recipe.training.loss;
  std::string text = form.hidden.empty()
                         ? "linear"
                         : fmt::format("{} {}", fmt::join(form.hidden, "x"), Name(form.activation));
  text += loss.horizon == 1 ? ", one-step" : fmt::format(", {}-step", loss.horizon);
  text += loss.robust > 0 ? " robust loss" : " loss";
  if (loss.horizon > 1 && loss.weights == Weights::kDecay) {
    text += fmt::format(" (beta {:.3g})", loss.beta);
  } else if (loss.horizon > 1 && loss.weights != Weights::kUniform) {
    text += fmt::format(" ({})", Name(loss.weights));
  }
  if (form.history > 0) text += fmt::format(", history {}", form.history);
  if (!form.corrector_hidden.empty()) text += " (nonlinear filter)";
  if (form.hidden_state > 0) text += fmt::format(", hidden state {}", form.hidden_state);
  if (recipe.training.weight_decay > 0)
    text += fmt::format(", decay {:.2g}", recipe.training.weight_decay);
  if (recipe.training.sparsity > 0)
    text += fmt::format(", sparsity {:.2g}", recipe.training.sparsity);
  if (recipe.training.optimizer == Optimizer::kSoap)
    text += fmt::format(", rate {:.2g}", recipe.training.learning_rate);
  if (recipe.length < 1) text += ", stopped short";
  if (recipe.affine) text += ", linear in the actions";
  if (recipe.invariant.size() > 3) {
    text += fmt::format(", {} states left out of the inputs", recipe.invariant.size());
  } else {
    for (const std::size_t k : recipe.invariant) {
      text += (k == recipe.invariant.front() ? ", inputs without " : " ") + space.blocks()[k].name;
    }
  }
  return text;
}

}  // namespace farstep::internal
