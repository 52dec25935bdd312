#include "train/finalists.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "evaluate/errors.h"
#include "train/defaults.h"
#include "train/run.h"
#include "train/stress.h"

namespace farstep::internal {
namespace {

// A member whose error on the data is this many times the median may have gone wrong in training.
constexpr double kFailedMultiple = 1.5;
// The search's winner was picked for its low error, so the members may fairly trail it.
constexpr double kFailedEnsembleMultiple = 3;
// Under stress, one member that latches up would spoil the whole mean.
constexpr double kStrayedMultiple = 2.5;

// The members whose measure is at most `multiple` times the lower median, or times `least`.
std::vector<Dynamics> Typical(const std::vector<Dynamics>& members,
                              const std::vector<double>& measures, double multiple,
                              double least = 0) {
  std::vector<double> reordered = measures;
  const double limit = multiple * std::max(Quantile(reordered, 0.5), least);
  std::vector<Dynamics> kept;
  for (std::size_t m = 0; m < members.size(); ++m) {
    if (measures[m] <= limit) kept.push_back(members[m]);
  }
  return kept;
}

Ensemble Averaged(const Task& task, std::vector<Dynamics> members) {
  Ensemble model = task.Assemble(std::move(members));
  model.independent = true;
  return model;
}

}  // namespace

Ensemble TrainFinalists(const Task& task, const FinalPlan& plan, Random random, Team& team,
                        Monitor& monitor) {
  const Entry& best = plan.finalists.front();
  std::vector<Run> runs;
  for (std::size_t m = 0; m < plan.members && !monitor.stopped(); ++m) {
    Recipe recipe = plan.finalists[m % plan.finalists.size()].recipe;
    Fund(recipe, task, plan.work);
    runs.push_back({.recipe = recipe, .random = random.Fork(m), .all_data = true});
  }
  Train(task, runs, team, monitor);
  std::vector<Dynamics> members;
  std::vector<double> errors;
  for (Run& run : runs) {
    if (run.updates == 0 || std::isinf(run.error) ||
        (!best.blows_up && BlowsUp(task, task.Assemble({run.member.value()}), team)))
      continue;
    members.push_back(std::move(run.member.value()));
    errors.push_back(run.error);
  }
  if (members.empty()) return best.model;

  const auto error = [&](const Ensemble& e) {
    return ValidationError(task, task.corpus.segments, e, team);
  };
  // Where errors are drifts, they vary widely and cancel, so even the worse members help the mean.
  if (std::vector<Dynamics> good = Typical(members, errors, kFailedMultiple);
      good.size() < members.size() &&
      error(Averaged(task, good)) < error(Averaged(task, members))) {
    members = std::move(good);
  }
  if (!best.blows_up)
    members = Typical(members, Strays(task, members, team), kStrayedMultiple, best.error);

  Ensemble model = Averaged(task, std::move(members));
  model.description = best.model.description;
  if (model.members.size() > 1) {
    model.description =
        fmt::format("mean of {} models{}{}", model.members.size(),
                    plan.finalists.size() > 1 ? " such as " : ": ", model.description);
  }
  // An interrupted member has not annealed, and may be well behind the search's winner.
  const double allowed = monitor.stopped() ? 1 : kFailedEnsembleMultiple;
  return error(model) <= allowed * error(best.model) ? model : best.model;
}

}  // namespace farstep::internal
