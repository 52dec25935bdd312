#include "fit/growing_ensemble.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/stepper.h"
#include "train/run.h"
#include "train/work.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kShortestBlock = 10;
constexpr std::size_t kMostValidationRows = 5000;
constexpr double kMostWeightGrowth = 2;

// From (x - center) * gain to (x - new_center) * new_gain, in each layer that reads the inputs.
void RescaleInput(Network& network, std::size_t input, double center, double gain,
                  double new_center, double new_gain) {
  const double factor = std::min(gain * Inverse(new_gain), kMostWeightGrowth);
  const double offset = (new_center - center) * (new_gain > 0 ? factor * new_gain : gain);
  for (const Layer& layer : network.layers()) {
    for (std::size_t o = 0; o < layer.outputs && layer.input_row == 0; ++o) {
      float& weight = network.weight(layer, input, o);
      network.weight(layer, layer.bias_row, o) += static_cast<float>(weight * offset);
      weight = static_cast<float>(weight * factor);
    }
  }
}

void RescaleTarget(Dynamics& member, std::size_t k, double new_center, double new_scale) {
  double& center = member.scaling.target_center[k];
  double& scale = member.scaling.target_scale[k];
  const double factor = scale * Inverse(new_scale);
  const Layer& last = member.step.layers().back();
  for (std::size_t i = 0; i < last.inputs; ++i) {
    member.step.weight(last, i, k) *= static_cast<float>(factor);
  }
  member.step.weight(last, last.bias_row, k) +=
      static_cast<float>((center - new_center) * Inverse(new_scale));
  if (member.form.gaussian && factor > 0) {
    member.step.weight(last, last.bias_row, member.variance_row() + k) +=
        static_cast<float>(2 * std::log(factor));
  }
  if (k < member.sensor_variance.size()) member.sensor_variance[k] *= factor * factor;
  center = new_center;
  scale = new_scale;
}

Segments EvenlySpaced(const Segments& segments, std::size_t most_rows) {
  const std::size_t stride = std::max<std::size_t>(CountRows(segments) / most_rows, 1);
  Segments kept;
  for (std::size_t k = 0; k < segments.size(); k += stride) kept.push_back(segments[k]);
  return kept;
}

}  // namespace

Fold SplitByArrival(std::span<const Episode> episodes, const GrowthOptions& options) {
  const std::size_t history = options.recipe.form.history;
  const std::size_t block =
      std::max(2 * (history + options.recipe.training.loss.horizon), kShortestBlock);
  const std::size_t period = options.held_out_one_in;
  // Its place in each period varies, lest it fall on the same part of every episode.
  const auto held_out = [&](std::size_t step) {
    return step / block % period == Random::Mix(step / block / period + 1) % period;
  };
  Fold fold;
  std::size_t step = options.dropped_steps;
  for (const Episode& episode : episodes) {
    for (std::size_t begin = 0, end = 0; end + 1 < episode.rows; begin = end) {
      const bool held = held_out(step);
      for (; end + 1 < episode.rows && held_out(step) == held; ++end) ++step;
      const std::size_t first = held ? begin - std::min(begin, history) : begin;
      if (end - first <= history) continue;
      (held ? fold.validation : fold.training).push_back({&episode, first, end + 1 - first});
    }
  }
  return fold;
}

void Rescale(const Scaling& scaling, Dynamics& member) {
  Scaling& old = member.scaling;
  for (std::size_t f = 0; f < old.feature_gain.size(); ++f) {
    for (Network* network : {&member.step, &member.corrector}) {
      if (network == &member.corrector && member.corrector_state_inputs() == 0) continue;
      RescaleInput(*network, f, old.feature_center[f], old.feature_gain[f],
                   scaling.feature_center[f], scaling.feature_gain[f]);
    }
  }
  for (std::size_t k = 0; k < member.actions; ++k) {
    RescaleInput(member.step, member.state_inputs() + k, old.action_center[k], old.action_gain[k],
                 scaling.action_center[k], scaling.action_gain[k]);
  }
  old.feature_center = scaling.feature_center;
  old.feature_gain = scaling.feature_gain;
  old.action_center = scaling.action_center;
  old.action_gain = scaling.action_gain;
  for (std::size_t k = 0; k < member.targets(); ++k) {
    RescaleTarget(member, k, scaling.target_center[k], scaling.target_scale[k]);
  }
  for (std::size_t k = 0; k < old.innovation_scale.size(); ++k) {
    if (old.innovation_scale[k] == 0) old.innovation_scale[k] = scaling.innovation_scale[k];
  }
}

std::optional<Grown> GrowEnsemble(const Schema& schema, std::span<const Episode> episodes,
                                  std::vector<Dynamics> members, const GrowthOptions& options,
                                  Random random, Team& team, Monitor& monitor) {
  const Recipe& recipe = options.recipe;
  const std::size_t history = recipe.form.history;
  const std::size_t horizon = recipe.training.loss.horizon;
  Fold fold = SplitByArrival(episodes, options);
  if (WindowIndex(fold.training, history + 1, horizon, recipe.training.anneal).size() == 0) {
    return {};
  }
  fold.validation =
      EvenlySpaced(fold.validation.empty() ? fold.training : fold.validation, kMostValidationRows);
  const auto scored_steps =
      static_cast<int>(std::min(horizon, TypicalRows(fold.validation) - history - 1));
  const Task task{Corpus(schema, fold.training), {fold}, scored_steps, history};

  std::vector<Run> runs(options.members, {.recipe = recipe});
  const Scaling scaling = Initialize(recipe, task.corpus, random).scaling;
  for (std::size_t m = 0; m < runs.size(); ++m) {
    runs[m].random = random.Fork(m);
    if (m < members.size()) Rescale(scaling, runs[m].member.emplace(std::move(members[m])));
  }
  monitor.Plan(UpdateWork(recipe, schema) *
               static_cast<double>(runs.size() * recipe.training.updates));
  Train(task, runs, team, monitor);

  std::ranges::stable_sort(runs, {}, &Run::error);
  Grown grown{.model = task.Assemble({})};
  for (Run& run : runs) {
    grown.model.members.push_back(std::move(run.member.value()));
    grown.errors.push_back(run.error);
  }
  grown.model.horizon = static_cast<int>(horizon);
  grown.model.independent = history > 0;
  grown.model.description = Describe(recipe, task.corpus.space);
  return grown;
}

Ensemble Elites(Ensemble ranked, std::size_t count) {
  while (ranked.members.size() > count) ranked.members.pop_back();
  return ranked;
}

}  // namespace farstep::internal
