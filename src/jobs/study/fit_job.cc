// Trains a model, and scores it on data that it has not seen.
#include "jobs/study/fit_job.h"

#include <optional>
#include <utility>

#include "data/windows.h"
#include "jobs/study/agent_settings.h"
#include "jobs/study/context.h"
#include "jobs/study/job_logs.h"
#include "train/named.h"
#include "train/option_checks.h"

namespace farstep::internal {
namespace {

constexpr int kDefaultHorizon = 50;
constexpr std::size_t kMostCleanWindows = 2'000;
// A long log's later rows would fill the store, and say nothing new.
constexpr std::size_t kMostOneStepRows = 500;

struct FitJob {
  FitJob(const Settings& settings, const JobContext& context) {
    fit = ParseSettings(Command::kFit, settings).fit;
    fit.threads = context.threads();
    fit.hold_out_test = false;
    fit.horizon = fit.horizon.value_or(kDefaultHorizon);
    scoring =
        ParseSettings(Command::kEvaluate, Only(settings, {"propagation", "seed"})).ForEvaluate();
    scoring.horizon = fit.horizon;
    scoring.threads = fit.threads;
    ReadSetting(settings, "score_from", scoring.history);
    ReadSetting(settings, "normalize", scoring.normalize);
    ReadSetting(settings, "closed_loop", closed_loop);
  }

  FitOptions fit;
  EvaluateOptions scoring;
  bool closed_loop = false;
};

// A grid may cross models with settings that only some of them have.
void DropUnusedByModel(Settings& settings) {
  const auto model = settings.find("model");
  if (model == settings.end() || model->second.size() != 1) return;
  const bool search = model->second.front() == "search";
  const std::string_view kind =
      search ? "" : Name(*ParseSettings(Command::kFit, {*model}).fit.model);
  if (kind.find('E') != 1) settings.erase("members");
  if (kind.starts_with('D') || kind.starts_with('P')) return;
  const std::vector<Option> options = OptionsOf(Command::kFit);
  const std::string group = std::ranges::find(options, "model", &Option::name)->group;
  for (const Option& option : options) {
    const bool kept =
        (option.name == "model" && !search) || (option.name == "scaling" && kind == "LIN");
    if (option.group == group && !kept) settings.erase(option.name);
  }
}

void Simplify(Settings& settings, bool tiny) {
  if (tiny) {
    if (settings.contains("agent")) ShrinkAgent("agent_", settings);
    Cap(settings, "episodes", 4);
    Cap(settings, "test_episodes", 2);
    if (settings.contains("validation_episodes")) Cap(settings, "validation_episodes", 1);
    if (settings.contains("test_steps")) Cap(settings, "test_steps", 130);
    if (settings.contains("steps")) Cap(settings, "steps", 130);
    if (settings.contains("model")) {
      settings["hidden"] = {"8"};
      settings["epochs"] = {"1"};
    }
  }
  DropUnusedByModel(settings);
  if (tiny && !settings.contains("model")) settings["effort"] = {"quick"};
}

void RequireSteps(const char* name, int needed, const char* data, std::size_t steps) {
  if (std::cmp_less_equal(needed, steps)) return;
  throw std::invalid_argument(fmt::format(
      "{} needs {} steps, but the {} episodes have at most {}. Lower it, or raise steps.", name,
      needed, data, steps));
}

void Check(const Settings& settings, JobContext& context) {
  const FitJob job(settings, context);
  CheckOptions(job.fit);
  const int history = job.fit.model ? job.fit.history.value_or(0) : 0;
  RequireSteps("loss_horizon", job.fit.loss_horizon.value_or(1) + history, "training",
               CheckLogs(settings, Role::kTraining, context));
  const int horizon = job.fit.horizon == kAllSteps ? 1 : *job.fit.horizon;
  RequireSteps("horizon", horizon + job.scoring.history.value_or(history), "test",
               CheckLogs(settings, Role::kTest, context));
}

Model Train(const Dataset& data, FitOptions options, Monitor& monitor) {
  if (options.model) return TrainNamed(data, options, monitor);
  options.progress = [&](const Progress& /*progress*/) { return !monitor.stopped(); };
  return Fit(data, options).model;
}

void AddPercentiles(const std::string& name, const Percentiles& percentiles, double first,
                    std::size_t most, Metrics& metrics) {
  for (auto [suffix, values] :
       {std::pair("", percentiles.median), {"_p65", percentiles.p65}, {"_p95", percentiles.p95}}) {
    values.resize(std::min(values.size(), most));
    metrics.push_back(Curve(name + suffix, std::move(values), first));
  }
}

// R2 at each step, and its mean over the steps up to each.
void AddR2(const std::string& prefix, const Scores& scores, Metrics& metrics) {
  std::vector<double> means(scores.r2.size());
  double sum = 0;
  for (std::size_t j = 0; j < means.size(); ++j) {
    sum += scores.r2[j];
    means[j] = sum / (j + 1);
  }
  metrics.push_back(Curve(prefix + "r2", scores.r2, 1));
  metrics.push_back(Curve(prefix + "mean_r2", std::move(means), 1));
}

// Episodes of one window each, whose past is noisy and whose future is clean.
Dataset CleanFutures(const JobLogs& logs, std::size_t past_rows, int horizon) {
  const Schema& schema = logs.data.schema;
  const Segments segments = WholeEpisodes(logs.clean);
  Dataset data{.schema = schema};
  for (const Window& window :
       horizon == kAllSteps ? FreeRuns(segments, past_rows)
                            : WindowIndex(segments, past_rows, horizon).Spread(kMostCleanWindows)) {
    const std::size_t rows = past_rows + window.steps;
    const Episode& noisy = logs.data.episodes[window.episode - logs.clean.episodes.data()];
    Episode& episode = data.episodes.emplace_back();
    episode.rows = rows;
    episode.states.assign(window.states, window.states + rows * schema.state.size());
    episode.actions.assign(window.actions, window.actions + rows * schema.action.size());
    episode.outputs.assign(window.outputs, window.outputs + rows * schema.output.size());
    std::copy_n(&noisy.states[window.row * schema.state.size()], past_rows * schema.state.size(),
                episode.states.begin());
  }
  return data;
}

Metrics Run(const Settings& settings, JobContext& context) {
  return ScoreJobModel(TrainJobModel(settings, context), settings, context);
}

}  // namespace

Model TrainJobModel(const Settings& settings, JobContext& context) {
  Model model = Train(MakeLogs(settings, Role::kTraining, context).data,
                      FitJob(settings, context).fit, context.monitor());
  context.ThrowIfStopped();
  return model;
}

Metrics ScoreJobModel(const Model& model, const Settings& settings, JobContext& context) {
  FitJob job(settings, context);
  const JobLogs test = MakeLogs(settings, Role::kTest, context);
  const Scores scores = Evaluate(model, test.data, job.scoring);
  Metrics metrics;
  AddPercentiles("error", scores.error, 1, scores.horizon, metrics);
  AddPercentiles("one_step_error", scores.one_step_error, 0, kMostOneStepRows, metrics);
  AddR2("", scores, metrics);
  metrics.push_back({"diverged", {static_cast<double>(scores.diverged) / scores.windows}});
  AddRows("logged", model.schema(), scores.median_window.truth, metrics);
  AddRows("forecast", model.schema(), scores.median_window.forecast, metrics);

  if (test.clean.episodes.empty()) {
    AddR2("clean_", scores, metrics);
  } else {
    const std::size_t past_rows = job.scoring.history.value_or(model.history()) + 1;
    AddR2("clean_", Evaluate(model, CleanFutures(test, past_rows, *job.fit.horizon), job.scoring),
          metrics);
  }
  if (const auto held = MakeLogs(settings, Role::kValidation, context);
      !held.data.episodes.empty()) {
    AddR2("validation_", Evaluate(model, held.data, job.scoring), metrics);
  }
  if (job.closed_loop) job.scoring.controllers = TestControllers(settings, context);
  if (!job.scoring.controllers.empty()) {
    const Scores closed = Evaluate(model, test.data, job.scoring);
    AddPercentiles("closed_loop_error", closed.error, 1, closed.horizon, metrics);
  }
  return metrics;
}

JobKind FitKind() {
  Values settings = LogSettings();
  settings.insert(settings.end(), {"propagation", "score_from", "normalize", "closed_loop"});
  return {"fit",
          SettingNames({Command::kFit}, settings),
          {"data", "test"},
          {"error", "error_p65", "error_p95", "one_step_error", "one_step_error_p65",
           "one_step_error_p95", "closed_loop_error", "closed_loop_error_p65",
           "closed_loop_error_p95", "r2", "mean_r2", "clean_r2", "clean_mean_r2", "validation_r2",
           "validation_mean_r2", "diverged", "logged", "forecast"},
          Simplify,
          Check,
          Run};
}

}  // namespace farstep::internal
