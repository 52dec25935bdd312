#include <fmt/core.h>

#include "farstep/policy_training.h"
#include "farstep/report.h"
#include "farstep/system.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"
#include "report/csv.h"
#include "report/text.h"

namespace farstep::internal {
namespace {

std::string SystemsText() {
  std::string text;
  for (const auto& [name, summary, parameters] : ListSystems()) {
    text += fmt::format("{:<13}{}\n", name, summary);
    for (const SystemParameter& each : parameters) {
      text += fmt::format("    {:<20}{}\n", each.name + '=' + each.value, each.help);
    }
  }
  return text +
         "gym:ID       A Gymnasium environment with box spaces\n\n"
         "Example:\n  farstep simulate statespace --parameters pole=0.9,dimension=9 --out "
         "logs.csv\n";
}

}  // namespace

Status RunSimulate(const Invocation& call, Console& console) {
  if (call.name == "list") {
    console.Result(SystemsText());
    return Status::kDone;
  }
  Options options = ParseOptions(Command::kSimulate, call);
  Invocation reading = call;
  reading.models = {options.policy};
  if (!options.out.empty()) CheckOutputFile(options.out, reading);
  ProgressText text(console.Columns());
  if (!options.quiet) {
    options.simulate.progress = [&](double fraction) {
      console.Show(text.Update({.stage = "simulating", .fraction = fraction}));
    };
  }
  const std::unique_ptr<System> system = MakeSystem(call.name, options.system, call.extensions.gym);
  UsePolicy(options.policy.empty() ? std::nullopt : std::optional(Policy::Load(options.policy)),
            system->info(), options);
  const Dataset data = Simulate(*system, options.simulate);
  console.Show(text.Finish());
  for (const std::string& note : data.notes) {
    if (!options.quiet) console.Say(note);
  }
  if (options.out.empty()) {
    console.Result(LogCsv(data));
    return Status::kDone;
  }
  WriteOutputFile(options.out, LogCsv(data));
  if (!options.quiet) {
    console.Say(
        fmt::format("Wrote {} to {}.", Count(data.episodes.size(), "episode"), options.out));
  }
  return Status::kDone;
}

}  // namespace farstep::internal
