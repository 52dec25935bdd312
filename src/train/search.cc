#include "train/search.h"

#include <algorithm>

#include "train/defaults.h"
#include "train/named.h"
#include "train/run.h"
#include "train/structure.h"

namespace farstep::internal {

Selection Search(const Task& task, const FitOptions& options, Team& team, Monitor& monitor) {
  const double budget = Budget(task, options.effort);
  monitor.Plan(budget);
  monitor.SetStage("comparing candidates");
  Recipe base{.form = {.hidden = {64, 64},
                       .activation = Activation::kSilu,
                       .linear_path = true,
                       .integrals = FindIntegrals(task.corpus, options.derivative, true)},
              .invariant = FindBlocks(task.corpus, options.invariant),
              .training = DefaultTraining(task, 0, options.precision)};
  std::vector<Run> runs;
  for (const auto& [steps, beta] :
       {std::pair<std::size_t, double>(1, 1), {4, 0.75}, {10, 1}, {25, 1}}) {
    Recipe recipe = base;
    recipe.training.loss.horizon = std::min(steps, LongestLossHorizon(task, 0));
    recipe.training.loss.weights = beta == 1 ? Weights::kUniform : Weights::kDecay;
    recipe.training.loss.beta = beta;
    Fund(recipe, task, budget / 4);
    runs.push_back({.recipe = recipe, .random = Random(options.seed).Fork(runs.size())});
  }
  Train(task, runs, team, monitor);

  Selection selection{.rivals = {FitLin(task)}};
  std::vector<Ensemble> models = selection.rivals;
  for (const Run& run : runs) {
    models.push_back(task.Assemble({run.member.value()}));
    models.back().description = Describe(run.recipe, task.corpus.space);
  }
  for (const Ensemble& model : models) {
    selection.candidates.push_back(
        {model.description, ValidationError(task, task.folds.front().validation, model, team),
         model.members.front().parameters()});
  }
  const auto best =
      std::ranges::min_element(selection.candidates, {}, &Candidate::validation_error);
  best->chosen = true;
  selection.model = models[best - selection.candidates.begin()];
  return selection;
}

}  // namespace farstep::internal
