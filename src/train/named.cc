#include "train/named.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "data/checks.h"
#include "evaluate/scores.h"
#include "train/option_checks.h"
#include "train/run.h"
#include "train/structure.h"
#include "train/work.h"

namespace farstep::internal {
namespace {

constexpr double kMostBytes = 8e9;

bool Has(ModelKind kind, char letter) { return Name(kind).find(letter) != std::string_view::npos; }

Recipe NamedRecipe(const Task& task, const FitOptions& options) {
  const ModelKind kind = options.model.value();
  const bool gaussian = Has(kind, 'P');
  const Optimizer optimizer = options.optimizer.value_or(Optimizer::kAdam);
  const bool soap = optimizer == Optimizer::kSoap;
  const std::size_t hidden_state = options.hidden_state.value_or(0);
  const Recipe structure = FindStructure(task.corpus, options, /*discover=*/false);
  return {
      .form = {.hidden = options.hidden.value_or(std::vector{256, 256}),
               .activation = options.activation.value_or(Activation::kRelu),
               .linear_path = hidden_state > 0,
               .delta = !Has(kind, 'S'),
               .gaussian = gaussian,
               .hidden_state = hidden_state,
               .history = task.history,
               .integrals = structure.form.integrals},
      .invariant = structure.invariant,
      .training = {
          .loss = {.horizon = static_cast<std::size_t>(options.loss_horizon.value_or(1)),
                   .weights =
                       options.weights.value_or(options.beta ? Weights::kDecay : Weights::kUniform),
                   .beta = options.beta.value_or(LossOptions().beta)},
          .optimizer = optimizer,
          .precision = options.precision,
          .batch_size = static_cast<std::size_t>(options.batch_size.value_or(gaussian ? 64 : 32)),
          .learning_rate = options.learning_rate.value_or(soap ? 3e-3 : (gaussian ? 2.5e-5 : 3e-4)),
          .weight_decay = options.weight_decay.value_or(0),
          .anneal = soap,
          .scaling = options.scaling.value_or(true)}};
}

void CheckMemory(const Recipe& recipe, const Schema& schema, std::size_t members) {
  const auto columns =
      static_cast<double>(schema.state.size() + schema.action.size() + recipe.form.hidden_state);
  double units = 4 * columns;
  double weights = 0;
  double before = columns;
  for (const int width : recipe.form.hidden) {
    units += width;
    weights += std::exchange(before, width) * width;
  }
  const auto batch = static_cast<double>(recipe.training.batch_size);
  const double bytes =
      8 * units * batch * static_cast<double>(recipe.form.history + recipe.training.loss.horizon) +
      4 * weights * (2.0 * members + 8 + batch / 64);
  if (bytes <= kMostBytes) return;
  throw std::invalid_argument(fmt::format(
      "This model would take about {:.0f} GB to train, and the limit is {:.0f} GB. Lower hidden, "
      "batch_size, loss_horizon or members.",
      bytes / 1e9, kMostBytes / 1e9));
}

std::vector<Run> TrainNetworks(const Task& task, const FitOptions& options, Recipe recipe,
                               Team& team, Monitor& monitor) {
  const Segments& segments = task.folds.front().training;
  const std::size_t windows =
      WindowIndex(segments, task.history + 1, recipe.training.loss.horizon).size();
  if (windows == 0) {
    throw std::invalid_argument(fmt::format(
        "loss_horizon is {}, but the longest run of training data allows {}. Lower it, or record "
        "longer episodes.",
        recipe.training.loss.horizon, LongestRows(segments) - task.history - 1));
  }
  recipe.training.batch_size = std::min(recipe.training.batch_size, windows);
  recipe.training.updates =
      options.epochs.value_or(20) * CeilDivide(windows, recipe.training.batch_size);
  const std::size_t members = Has(options.model.value(), 'E') ? options.members.value_or(5) : 1;
  CheckMemory(recipe, task.corpus.schema, members);
  std::vector<Run> runs;
  runs.reserve(members);
  for (std::size_t m = 0; m < members; ++m) {
    runs.push_back({.recipe = recipe, .random = Random(options.seed).Fork(m), .keep_best = false});
  }
  monitor.Plan(UpdateWork(recipe, task.corpus.schema) *
               static_cast<double>(members * recipe.training.updates));
  monitor.SetStage("training");
  Train(task, runs, team, monitor);
  return runs;
}

}  // namespace

Ensemble FitLin(const Task& task, std::size_t fold, const Recipe& structure) {
  Ensemble model = task.Assemble({FitLinear(structure, task.corpus, task.folds[fold].training)});
  model.description = "LIN (least squares)";
  return model;
}

Selection FitNamed(const Task& task, const FitOptions& options, Team& team, Monitor& monitor) {
  const ModelKind kind = options.model.value();
  Recipe recipe = NamedRecipe(task, options);
  Selection selection;
  Candidate candidate{.chosen = true};
  if (kind == ModelKind::kZero) {
    selection.model = task.Assemble({MakeZero(task.corpus.schema)});
    selection.model.description = "ZERO";
  } else if (kind == ModelKind::kLin) {
    recipe.form = {.integrals = recipe.form.integrals};
    selection.model = FitLin(task, 0, recipe);
  } else {
    std::vector<Dynamics> members;
    for (Run& run : TrainNetworks(task, options, recipe, team, monitor)) {
      candidate.updates += run.updates;
      members.push_back(std::move(run.member.value()));
    }
    selection.model = task.Assemble(std::move(members));
    selection.model.description =
        fmt::format("{}: {}", Name(kind), Describe(recipe, task.corpus.space));
  }
  if (kind != ModelKind::kLin) selection.rivals.push_back(FitLin(task));
  candidate.name = selection.model.description;
  candidate.validation_error =
      ValidationError(task, task.folds.front().validation, selection.model, team);
  for (const Dynamics& member : selection.model.members)
    candidate.parameters += member.parameters();
  selection.candidates = {candidate};
  return selection;
}

Model TrainNamed(const Dataset& data, const FitOptions& options, Monitor& monitor) {
  CheckOptions(options);
  CheckDataset(data);
  const Segments all = WholeEpisodes(data);
  const std::size_t history = options.history.value_or(0);
  RequireWindow(all, history, 1);
  // Nothing is chosen by the validation error, so the cheapest one will do.
  const Fold fold{all, {std::ranges::max(all, {}, &Segment::rows)}};
  const Task task{Corpus(data.schema, all), {fold}, 1, history};
  Team team(options.threads);
  Ensemble model = FitNamed(task, options, team, monitor).model;
  model.horizon = options.horizon.value_or(1);
  return ToModel(std::move(model));
}

}  // namespace farstep::internal
