#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "farstep/policy_training.h"
#include "farstep/report.h"
#include "jobs/commands.h"
#include "jobs/spelling.h"
#include "jobs/stoppable_progress.h"

namespace farstep::internal {
namespace {

PolicyResult TrainWithProgress(const Dataset* data, System* system, Options& options,
                               Console& console) {
  StoppableProgress progress(console, options.quiet, "with a checkpoint");
  options.train_policy.progress = std::ref(progress);
  return data != nullptr ? TrainPolicy(*data, system, options.train_policy)
                         : TrainPolicy(*system, options.train_policy);
}

}  // namespace

Status RunTrainPolicy(const Invocation& call, Console& console) {
  Options options = ParseOptions(Command::kTrainPolicy, call);
  const std::string& name = options.train_policy.system;
  if (name.empty() && options.data.empty()) {
    throw std::invalid_argument("Give --system to learn on, or logs to learn from offline.");
  }
  for (const Option& option : OptionsOf(Command::kLoad)) {
    if (!options.data.empty() || !call.arguments.contains(option.name)) continue;
    throw std::invalid_argument(fmt::format("--{} is about logs, and there are none. Leave it out.",
                                            FlagName(option.name)));
  }
  const std::filesystem::path folder = options.out.empty() ? "farstep-policy" : options.out;
  UsePolicyFolder(folder, options.train_policy);
  const std::unique_ptr<System> system =
      name.empty() ? nullptr : MakeSystem(name, options.system, call.extensions.gym);
  CompletePolicyOptions(
      options, options.init.empty() ? std::nullopt : std::optional(Model::Load(options.init)),
      system.get());
  std::optional<Dataset> data;
  if (!options.data.empty()) data = Load(options.data, options.load);

  const InterruptGuard guard;
  const PolicyResult result =
      TrainWithProgress(data ? &*data : nullptr, system.get(), options, console);
  const std::string command = CommandLine("train-policy", Command::kTrainPolicy, call.arguments);
  SavePolicyResult(result, folder, command);
  if (!options.quiet) {
    console.Say(fmt::format(
        "The policy is {}, and the report {}.{}\n", (folder / "policy.farstep").string(),
        (folder / "report.html").string(),
        result.stop_reason == StopReason::kFinished ? "" : " Run the command again to go on."));
  }
  console.Result(options.json ? SummaryJson(result, command) : Verdict(result));
  return result.stop_reason == StopReason::kInterrupted ? Status::kInterrupted : Status::kDone;
}

}  // namespace farstep::internal
