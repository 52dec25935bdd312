#include <fmt/core.h>

#include <stdexcept>

#include "farstep/report.h"
#include "jobs/commands.h"
#include "jobs/stoppable_progress.h"

namespace farstep::internal {
namespace {

std::string ListStudies() {
  std::string text = "Run one with farstep study NAME, or add --print to get its file to edit.\n\n";
  for (const BuiltInStudy& study : BuiltInStudies()) {
    text += fmt::format("  {:<24}{}\n", study.name, study.title);
  }
  return text;
}

std::string StudyFile(const std::string& name) {
  for (const BuiltInStudy& study : BuiltInStudies()) {
    if (study.name == name) return study.toml;
  }
  throw std::invalid_argument(
      fmt::format("There is no built-in study \"{}\". Run farstep study to list them.", name));
}

}  // namespace

Status RunStudy(const Invocation& call, Console& console) {
  Options options = ParseOptions(Command::kStudy, call);
  if (call.name.empty() && !call.arguments.empty()) {
    throw std::invalid_argument("Name the study first. Run farstep study alone to list them.");
  }
  if (call.name.empty() || options.study.print) {
    console.Result(call.name.empty() ? ListStudies() : StudyFile(call.name));
    return Status::kDone;
  }

  const InterruptGuard guard;
  const StudyResult result = [&] {
    StoppableProgress progress(console, options.quiet, "with the jobs that are done");
    options.study.progress = std::ref(progress);
    return Study(call.name, options.study, call.extensions);
  }();
  console.Result(options.json ? StudyJson(result) : StudyText(result));
  if (result.interrupted) return Status::kInterrupted;
  return result.failures.empty() ? Status::kDone : Status::kFailed;
}

}  // namespace farstep::internal
