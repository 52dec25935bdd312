// The steps around a policy's training and use that the command line and Python share.
#include <fmt/format.h>

#include <stdexcept>
#include <system_error>

#include "base/files.h"
#include "farstep/jobs.h"
#include "farstep/policy_training.h"
#include "jobs/outputs.h"
#include "report/csv.h"

namespace farstep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPolicy = "policy.farstep";
constexpr const char* kCheckpoint = "policy.checkpoint";
constexpr const char* kCurve = "curve.csv";
constexpr const char* kReport = "report.html";
constexpr const char* kSummary = "summary.json";
constexpr const char* kModel = "model.farstep";
constexpr const char* kReplay = "replay.csv";

void RequireOwnFolder(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / kPolicy, ignored) || fs::exists(folder / kCheckpoint, ignored)) return;
  for (const char* name : {kReport, kSummary, kModel, kReplay}) {
    if (!fs::exists(folder / name, ignored)) continue;
    throw std::invalid_argument(
        fmt::format("\"{}\" was not written by train-policy, and could be replaced. Choose another "
                    "folder.",
                    (folder / name).string()));
  }
}

}  // namespace

void UsePolicyFolder(const fs::path& folder, TrainPolicyOptions& options) {
  for (const char* name : {kPolicy, kCheckpoint, kCurve, kReport, kSummary, kModel, kReplay}) {
    internal::CheckWritable(folder / name);
  }
  RequireOwnFolder(folder);
  std::error_code ignored;
  if (options.resume && fs::exists(folder / kPolicy, ignored) &&
      !fs::exists(folder / kCheckpoint, ignored)) {
    throw std::invalid_argument(
        fmt::format("\"{}\" has no checkpoint to go on from. Choose another folder, or turn resume "
                    "off to replace that policy.",
                    (folder / kPolicy).string()));
  }
  options.checkpoint = (folder / kCheckpoint).string();
  options.curve_grew = [folder, next = options.curve_grew](const std::vector<CurvePoint>& curve) {
    internal::WriteOutputFile(folder / kCurve, CurveCsv(curve));
    if (next) next(curve);
  };
}

void SavePolicyResult(const PolicyResult& result, const fs::path& folder,
                      const std::string& command) {
  RequireOwnFolder(folder);
  std::vector<NamedFile> files;
  files.push_back({kPolicy, result.policy.ToBytes()});
  files.push_back({kReport, ReportHtml(result, command)});
  files.push_back({kSummary, SummaryJson(result, command)});
  files.push_back({kCurve, CurveCsv(result.curve)});
  if (result.model) files.push_back({kModel, result.model->ToBytes()});
  if (!result.replay.episodes.empty()) files.push_back({kReplay, internal::LogCsv(result.replay)});
  SaveFiles(files, folder);
}

void UsePolicy(const std::optional<Policy>& policy, const SystemInfo& system, Options& options) {
  SimulateOptions& simulate = options.simulate;
  if (policy) {
    simulate.policy =
        policy->Drive(system, options.explore ? std::optional(simulate.seed) : std::nullopt);
    simulate.steps = simulate.steps.value_or(system.episode_steps);
  } else if (options.explore) {
    throw std::invalid_argument("explore needs a policy from train-policy. Give one.");
  }
}

void CompletePolicyOptions(Options& options, const std::optional<Model>& model,
                           const System* system) {
  TrainPolicyOptions& own = options.train_policy;
  own.model = model;
  own.seed = options.fit.seed;
  own.threads = options.fit.threads;
  for (const auto& [name, value] : options.system.parameters) {
    own.context["parameters." + name] = value;
  }
  const SystemOptions& given = options.system;
  const bool described = !given.parameters.empty() || !given.process_noise.empty() ||
                         !given.sensor_noise.empty() || !given.sensor_noise_share.empty() ||
                         given.sample_rate;
  if (described && system == nullptr) {
    throw std::invalid_argument(
        "Parameters, noise and sample_rate apply to a system, and never to logs. Give a system to "
        "evaluate on, or leave them out.");
  }
  own.context["process_noise"] = fmt::format("{}", fmt::join(given.process_noise, ","));
  if (given.process_noise_shape) {
    own.context["process_noise_shape"] = Name(*given.process_noise_shape);
  }
  if (given.sample_rate) own.context["sample_rate"] = fmt::format("{}", *given.sample_rate);
  if (given.clean_start) own.context["clean_start"] = "true";

  LoadOptions& load = options.load;
  if (load.state.empty() && (model || (system != nullptr && system->info().built_in))) {
    const Schema& schema = model ? model->schema() : system->info().schema;
    load.state = schema.state;
    if (load.action.empty()) load.action = schema.action;
    if (load.angle.empty()) {
      for (const Angle& angle : schema.angles) {
        load.angle.push_back(angle.name + (angle.degrees ? ":deg" : ""));
      }
    }
  }
  if (!load.state.empty() && load.output.empty()) load.output = {"reward*"};
}

}  // namespace farstep
