#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "farstep/jobs.h"
#include "jobs/commands.h"
#include "jobs/spelling.h"
#include "jobs/stoppable_progress.h"
#include "report/text.h"

namespace farstep::internal {
namespace {

// Loads the training logs, and puts the starting model and the test logs into `options.fit`.
Dataset LoadInputs(Options& options) {
  if (!options.init.empty()) options.fit.init = Model::Load(options.init);
  Dataset data = options.fit.init
                     ? LoadMatching(options.data, options.fit.init->schema(), options.load)
                     : Load(options.data, options.load);
  if (options.fit.init && !(options.load.state.empty() && options.load.action.empty())) {
    data.notes.emplace_back("The columns are those of the --init model, whatever the flags say.");
  }
  if (!options.test.empty()) {
    options.fit.test = LoadMatching(options.test, data.schema, options.load);
  }
  return data;
}

std::string Describe(const Dataset& data) {
  std::size_t rows = 0;
  for (const Episode& episode : data.episodes) rows += episode.rows;
  const Schema& schema = data.schema;
  return fmt::format("Fitting {} in {}. States: {}. Actions: {}.", Count(rows, "row"),
                     Count(data.episodes.size(), "episode"), ShortList(schema.state),
                     schema.action.empty() ? "none" : ShortList(schema.action));
}

FitResult FitWithProgress(const Dataset& data, Options& options, Console& console) {
  try {
    StoppableProgress progress(console, options.quiet, "with the best model so far");
    options.fit.progress = std::ref(progress);
    return Fit(data, options.fit);
  } catch (...) {
    // What the loader chose or dropped often explains the failure.
    console.Show(Printable(NoteLines(data.notes)));
    throw;
  }
}

}  // namespace

Status RunFit(const Invocation& call, Console& console) {
  Options options = ParseOptions(Command::kFit, call);
  const std::filesystem::path folder = options.out.empty() ? "farstep-fit" : options.out;
  CheckFitFolder(folder);
  const Dataset data = LoadInputs(options);
  if (!options.quiet) console.Say(Describe(data));

  const InterruptGuard guard;
  FitResult result = FitWithProgress(data, options, console);
  AddLoaderNotes(data, options.fit, result);
  const std::string command = FitCommandLine(call.arguments);
  SaveFit(result, folder, command);
  if (!options.quiet) {
    console.Say(fmt::format("Fitted in {}. The model is {}, and the report {}.\n",
                            Duration(result.seconds), (folder / "model.farstep").string(),
                            (folder / "report.html").string()));
  }
  console.Result(options.json ? SummaryJson(result, command) : Verdict(result));
  return result.stop_reason == StopReason::kInterrupted ? Status::kInterrupted : Status::kDone;
}

}  // namespace farstep::internal

namespace farstep {

void AddLoaderNotes(const Dataset& data, const FitOptions& options, FitResult& result) {
  std::vector<std::string> notes = data.notes;
  if (options.test) internal::AddMissing(options.test->notes, notes);
  internal::AddMissing(result.notes, notes);
  result.notes = std::move(notes);
}

}  // namespace farstep
