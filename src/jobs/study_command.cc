#include <fmt/core.h>

#include <stdexcept>

#include "farstep/report.h"
#include "jobs/commands.h"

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
  ProgressText text(console.Columns());
  options.study.progress = [&](const Progress& progress) {
    if (!options.quiet) console.Show(text.Update(progress));
    return !InterruptGuard::Interrupted();
  };
  StudyResult result;
  try {
    result = Study(call.name, options.study, call.extensions);
  } catch (...) {
    console.Show(text.Finish());
    throw;
  }
  console.Show(text.Finish());
  console.Result(options.json ? StudyJson(result) : StudyText(result));
  if (result.interrupted) return Status::kInterrupted;
  return result.failures.empty() ? Status::kDone : Status::kFailed;
}

}  // namespace farstep::internal
