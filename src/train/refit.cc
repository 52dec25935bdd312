#include "train/refit.h"

#include <fmt/core.h>

#include <algorithm>

#include "train/defaults.h"
#include "train/named.h"
#include "train/run.h"

namespace farstep::internal {
namespace {

constexpr double kBudgetShare = 0.5;
constexpr double kRateShare = 0.3;

Candidate Describe(const char* name, const Ensemble& model, double error) {
  Candidate candidate{name, error};
  for (const Dynamics& member : model.members) candidate.parameters += member.parameters();
  return candidate;
}

}  // namespace

Selection Refit(const Task& task, const FitOptions& options, Team& team, Monitor& monitor) {
  const Ensemble& saved = options.init.value().ensemble();
  const double budget = kBudgetShare * Budget(task, options.effort);
  monitor.Plan(budget);
  monitor.SetStage("refitting");
  std::vector<Run> runs;
  for (const Dynamics& member : saved.members) {
    Recipe recipe{.form = member.form, .training = DefaultTraining(task, options.precision)};
    recipe.training.learning_rate *= kRateShare;
    // A Gaussian head's variances are in fixed units, and weigh the channels themselves.
    if (member.form.gaussian) recipe.training.loss.balance = 0;
    Fund(recipe, task, budget / static_cast<double>(saved.members.size()));
    runs.push_back(
        {.recipe = recipe, .random = Random(options.seed).Fork(runs.size()), .member = member});
  }
  Train(task, runs, team, monitor);

  Selection selection{.model = task.Assemble(saved.members), .rivals = {FitLin(task)}};
  Ensemble& model = selection.model;
  model.independent = saved.independent;
  model.description = "the saved model";
  for (std::size_t c = 0; c < model.lowest.size(); ++c) {
    model.lowest[c] = std::min(model.lowest[c], saved.lowest[c]);
    model.highest[c] = std::max(model.highest[c], saved.highest[c]);
  }
  const Ensemble before = selection.rivals.emplace_back(model);
  for (std::size_t m = 0; m < runs.size(); ++m) model.members[m] = runs[m].member.value();

  const Segments& validation = task.folds.front().validation;
  Candidate old =
      Describe("the saved model", before, ValidationError(task, validation, before, team));
  Candidate refitted = Describe("refitted", model, ValidationError(task, validation, model, team));
  for (const Run& run : runs) refitted.updates += run.updates;
  refitted.chosen = refitted.validation_error < old.validation_error;
  old.chosen = !refitted.chosen;
  if (old.chosen) model = before;
  model.description = saved.description;
  selection.candidates = {old, refitted};
  return selection;
}

}  // namespace farstep::internal
