#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "data/checks.h"
#include "farstep/policy_training.h"
#include "rl/columns.h"
#include "rl/training.h"

namespace farstep {
namespace {

using internal::PolicyPlan;

std::string RewardColumn(const Schema& schema) {
  for (const std::string& name : schema.output) {
    if (schema.output.size() == 1 || name == "reward" || name == "rewards") return name;
  }
  throw std::invalid_argument(
      fmt::format("The logs' outputs are [{}], and none is plainly the reward. Name the reward's "
                  "column as the one output.",
                  internal::ListNames(schema.output)));
}

// The reward has a network of its own, so the model is of the states alone.
Model FitWorld(Dataset logs, const PolicyPlan& plan, internal::Pacer& pacer) {
  logs.schema.output.clear();
  for (Episode& episode : logs.episodes) episode.outputs = {};
  FitOptions options{.effort = *plan.effort, .seed = plan.seed, .threads = plan.threads};
  options.hold_out_test = false;
  options.causal = true;
  options.progress = [&](const Progress& progress) {
    pacer.Set(fmt::format("fitting the model, {:.0f}%", 100 * progress.fraction), 0);
    pacer.Poll();
    return true;
  };
  try {
    return Fit(logs, options).model;
  } catch (const internal::Stopped&) {
    throw std::runtime_error("Stopped while fitting the model, so there is no policy.");
  }
}

}  // namespace

PolicyResult TrainPolicy(System& system, const TrainPolicyOptions& options) {
  const SystemInfo& info = system.info();
  const PolicyPlan plan(options, info.schema, &info, nullptr);
  if (plan.model) {
    const internal::ColumnMatch match = internal::MatchColumns(plan.model->schema(), info);
    if (!std::ranges::is_sorted(match.states) || !std::ranges::is_sorted(match.actions)) {
      throw std::invalid_argument(fmt::format(
          "The model's columns are in another order than those of \"{}\". Fit it on [{}] and [{}].",
          info.name, internal::ListNames(info.schema.state),
          internal::ListNames(info.schema.action)));
    }
  }
  internal::Pacer pacer(plan);
  internal::PolicyCheckpoint checkpoint(plan);
  const Model filter = plan.model ? *plan.model : internal::NoFilter(info.schema);
  return internal::Training(plan, filter, &system, {}, checkpoint, pacer).Run();
}

PolicyResult TrainPolicy(const Dataset& data, System* system, const TrainPolicyOptions& options) {
  Schema columns = options.model ? options.model->schema() : data.schema;
  columns.output = {RewardColumn(data.schema)};
  std::optional<Dataset> copy;
  const Dataset& logs = internal::MatchSchema(data, columns, copy);
  internal::CheckDataset(logs);
  if (internal::LongestRows(internal::WholeEpisodes(logs)) < 2) {
    throw std::invalid_argument("No episode has two rows. Give logs with steps in them.");
  }
  const PolicyPlan plan(options, columns, system != nullptr ? &system->info() : nullptr, &logs);
  internal::Pacer pacer(plan);
  internal::PolicyCheckpoint checkpoint(plan);
  if (!plan.model && !checkpoint.fitted) checkpoint.fitted = FitWorld(logs, plan, pacer);
  const Model model = plan.model ? *plan.model : *checkpoint.fitted;
  PolicyResult result =
      internal::Training(plan, model, system, logs.episodes, checkpoint, pacer).Run();
  if (plan.penalty > 0 && !internal::KnowsUncertainty(model)) {
    result.notes.emplace_back(
        "The fitted model is one member without a Gaussian head, so the penalty had no effect.");
  }
  if (std::ranges::all_of(logs.episodes, [](const Episode& episode) {
        return episode.ending == Episode::Ending::kUnknown;
      })) {
    result.notes.emplace_back(
        "The logs do not say why their episodes ended, so none is taken to have terminated.");
  }
  result.notes.insert(result.notes.end(), data.notes.begin(), data.notes.end());
  return result;
}

}  // namespace farstep
