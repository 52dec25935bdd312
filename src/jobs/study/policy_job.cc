// Trains and scores a model as the kind "fit" does, learns a policy offline in it, and tries that
// policy on the system.
#include <cmath>
#include <stdexcept>

#include "data/statistics.h"
#include "evaluate/calibration.h"
#include "farstep/policy_training.h"
#include "jobs/study/agent_settings.h"
#include "jobs/study/fit_job.h"
#include "jobs/study/job_logs.h"
#include "rl/plan.h"

namespace farstep::internal {
namespace {

constexpr const char* kPrefix = "policy_";
constexpr std::uint64_t kTrialStream = 30;

TrainPolicyOptions Learning(const Settings& settings) {
  TrainPolicyOptions options = ReadAgent(kPrefix, settings);
  if (!settings.contains("policy_seed")) ReadSetting(settings, "seed", options.seed);
  return options;
}

void Simplify(Settings& settings, bool tiny) {
  FitKind().simplify(settings, tiny);
  if (tiny) ShrinkAgent(kPrefix, settings);
}

void Check(const Settings& settings, JobContext& context) {
  if (!settings.contains("system")) {
    throw std::invalid_argument("A policy is scored on a system. Give system, and not data.");
  }
  FitKind().check(settings, context);
  Settings exact = settings;
  exact.erase("added_noise");
  UseNoisySystem(exact, context, [&](System& system) {
    const Dataset sample = Simulate(system, {.episodes = 1, .steps = 1});
    static_cast<void>(PolicyPlan(Learning(settings), sample.schema, &system.info(), &sample));
  });
}

// On the test episodes, within the default tolerances, which depend on the training data alone.
double TrustedHorizon(const Model& model, const Settings& settings, JobContext& context) {
  FitOptions linear{.horizon = model.horizon(), .threads = context.threads()};
  linear.model = ModelKind::kLin;
  linear.hold_out_test = false;
  const Trust trust = Fit(MakeLogs(settings, Role::kTraining, context).data, linear).trust;
  if (trust.channels.empty()) return std::nan("");
  const Dataset test = MakeLogs(settings, Role::kTest, context).data;
  Team team(context.threads());
  return static_cast<double>(
      MeasureTrust(model.ensemble(), WholeEpisodes(test), trust.channels, team).steps);
}

// Each role has episodes of its own, which are the same for every model.
double MeanReturn(const Policy& policy, const Settings& settings, Role role, JobContext& context) {
  const SimulateOptions logging = ParseSettings(Command::kSimulate, settings).simulate;
  SimulateOptions trial;
  trial.seed = Random(logging.seed).Fork(kTrialStream + static_cast<std::uint64_t>(role)).Bits();
  trial.progress = [&](double /*fraction*/) { context.ThrowIfStopped(); };
  double sum = 0;
  UseNoisySystem(settings, context, [&](System& system) {
    trial.steps = logging.steps.value_or(system.info().episode_steps);
    trial.policy = policy.Drive(system.info());
    for (const Episode& episode : Simulate(system, trial).episodes) sum += Return(episode);
  });
  return sum / trial.episodes;
}

Metrics Run(const Settings& settings, JobContext& context) {
  TrainPolicyOptions options = Learning(settings);
  const Model& model = options.model.emplace(TrainJobModel(settings, context));
  Metrics metrics = ScoreJobModel(model, settings, context);
  const double first_r2 = std::ranges::find(metrics, "r2", &Metric::name)->y.front();
  metrics.push_back({"one_step_mse", {1 - first_r2}});
  metrics.push_back({"trusted_horizon", {TrustedHorizon(model, settings, context)}});

  RunInJob(options, context);
  const Dataset logs = MakeLogs(settings, Role::kTraining, context, /*reward=*/true).data;
  const Policy policy = TrainPolicy(logs, nullptr, options).policy;
  metrics.push_back({"return", {MeanReturn(policy, settings, Role::kTest, context)}});
  metrics.push_back(
      {"validation_return", {MeanReturn(policy, settings, Role::kValidation, context)}});
  double best = -HUGE_VAL;
  for (const Episode& episode : logs.episodes) best = std::max(best, Return(episode));
  metrics.push_back({"best_logged_return", {best}});
  return metrics;
}

}  // namespace

JobKind PolicyKind() {
  JobKind kind = FitKind();
  kind.name = "policy";
  for (const std::string& name : AgentSettings(kPrefix)) kind.settings.push_back(name);
  kind.metrics.insert(kind.metrics.end(), {"one_step_mse", "trusted_horizon", "return",
                                           "validation_return", "best_logged_return"});
  kind.simplify = Simplify;
  kind.check = Check;
  kind.run = Run;
  return kind;
}

}  // namespace farstep::internal
