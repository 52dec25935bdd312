#include "train/finalists.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "evaluate/errors.h"
#include "train/defaults.h"
#include "train/run.h"

namespace farstep::internal {
namespace {

// A member whose error on the data is this many times the median went wrong in training.
constexpr double kFailedMultiple = 1.5;

// The search's winner was picked for its low error, so the members may fairly trail it.
constexpr double kFailedEnsembleMultiple = 3;
// Under stress, one member that latches up would spoil the whole mean.
constexpr double kStrayedMultiple = 2;
constexpr double kHarmlessStray = 0.5;

// Removes the runs whose measure is infinite, or over `multiple` times the lower median.
void DropOutliers(std::vector<Run>& runs, double multiple,
                  const std::function<double(const Run&)>& measure) {
  if (runs.empty()) return;
  std::vector<double> values;
  std::ranges::transform(runs, std::back_inserter(values), measure);
  std::vector<double> reordered = values;
  const double limit = multiple * Quantile(reordered, 0.5);
  for (std::size_t k = runs.size(); k-- > 0;) {
    if (std::isinf(values[k]) || values[k] > limit) runs.erase(runs.begin() + k);
  }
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
  std::erase_if(runs, [](const Run& run) { return run.updates == 0; });
  DropOutliers(runs, kFailedMultiple, [](const Run& run) { return run.error; });
  if (!best.blows_up) {
    DropOutliers(runs, kStrayedMultiple, [&](const Run& run) {
      return std::max(StressError(task, task.Assemble({run.member.value()}), team), kHarmlessStray);
    });
  }
  if (runs.empty()) return best.model;

  std::vector<Dynamics> members;
  members.reserve(runs.size());
  for (Run& run : runs) members.push_back(std::move(run.member.value()));
  Ensemble model = task.Assemble(std::move(members));
  model.independent = true;
  model.description = best.model.description;
  if (runs.size() > 1) {
    model.description =
        fmt::format("mean of {} models{}{}", runs.size(),
                    plan.finalists.size() > 1 ? " such as " : ": ", model.description);
  }
  // An interrupted member has not annealed, and may be well behind the search's winner.
  const double allowed = monitor.stopped() ? 1 : kFailedEnsembleMultiple;
  const auto error = [&](const Ensemble& e) {
    return ValidationError(task, task.corpus.segments, e, team);
  };
  return error(model) <= allowed * error(best.model) ? model : best.model;
}

}  // namespace farstep::internal
