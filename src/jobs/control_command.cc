#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "farstep/control_loop.h"
#include "farstep/jobs.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"
#include "report/csv.h"

namespace farstep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCheckpoint = "checkpoint.bin";
constexpr double kMostReferenceSteps = 1e7;

// A log with times gives each of the system's steps its latest row.
Reference LoadReference(const std::string& path, const Schema& system, LoadOptions options) {
  options.state = {"*"};
  const Dataset log = Load({path}, options);
  if (log.episodes.size() != 1) {
    throw std::invalid_argument(fmt::format(
        "The reference \"{}\" has {} episodes or unbroken runs. Give one, with no gaps.", path,
        log.episodes.size()));
  }
  const Episode& episode = log.episodes.front();
  const double pace = log.schema.step && system.step ? *system.step / *log.schema.step : 1;
  const double steps = std::ceil(static_cast<double>(episode.rows - 1) / pace) + 1;
  if (steps > kMostReferenceSteps) {
    throw std::invalid_argument(
        fmt::format("The reference \"{}\" lasts {:.0f} of the system's steps, and the limit is "
                    "{:.0f}. Check the unit of its times.",
                    path, steps, kMostReferenceSteps));
  }
  Reference reference;
  const std::vector<std::string>& names = log.schema.state;
  for (std::size_t step = 0; step < static_cast<std::size_t>(steps); ++step) {
    const auto latest = static_cast<std::size_t>(static_cast<double>(step) * pace + 1e-6);
    const double* row = &episode.states[std::min(latest, episode.rows - 1) * names.size()];
    for (std::size_t c = 0; c < names.size(); ++c) reference[names[c]].push_back(row[c]);
  }
  return reference;
}

// A fit writes files of the same names, which may be the only record of a long search.
void CheckFolder(const fs::path& folder, const ControlOptions& options) {
  CheckFitFolder(folder);
  if (fs::exists(folder / "model.farstep") &&
      !(options.learn && fs::exists(folder / kCheckpoint))) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" holds a model, whose report would be overwritten. Choose another folder as out.",
        folder.string()));
  }
  for (const char* log : {"episodes.csv", "learning.csv"})
    internal::CheckOutputFile(folder / log, {.models = {options.reference}});
  if (options.learn) fs::create_directories(folder);
}

void Save(const ControlResult& result, const fs::path& folder) {
  std::vector<NamedFile> files = {{"report.html", ControlHtml(result)},
                                  {"summary.json", ControlJson(result)},
                                  {"episodes.csv", internal::LogCsv(result.logs)}};
  if (result.learning) {
    files.push_back({"model.farstep", result.model.value().ToBytes()});
    files.push_back({"learning.csv", internal::LogCsv(result.learning->logs)});
  }
  SaveFiles(files, folder);
}

}  // namespace

ControlResult ControlAndSave(System& system, const Options& options, ControlInputs inputs) {
  ControlOptions control = options.control;
  control.controller.seed = options.fit.seed;
  control.controller.threads = options.fit.threads;
  if (!control.reference.empty())
    inputs.reference = LoadReference(control.reference, system.info().schema, options.load);
  if (!options.out.empty()) {
    CheckFolder(options.out, control);
    inputs.checkpoint = fs::path(options.out) / kCheckpoint;
  }
  ControlResult result = Control(system, control, inputs);
  if (!options.out.empty()) Save(result, options.out);
  return result;
}

namespace internal {

Status RunControl(const Invocation& call, Console& console) {
  Options options = ParseOptions(Command::kControl, call);
  if (options.control.system.empty()) {
    throw std::invalid_argument("There is no system to control. Give --system, such as swingup.");
  }
  if (options.out.empty())
    options.out = options.control.learn ? "farstep-learn" : "farstep-control";
  const auto system = MakeSystem(options.control.system, options.system, call.extensions.gym);
  ControlInputs inputs;
  if (!call.models.empty()) inputs.model = Model::Load(call.models.front());

  struct Interrupted {};
  const InterruptGuard guard;
  ProgressText text(console.Columns());
  inputs.progress = [&](const Progress& progress) {
    if (InterruptGuard::Interrupted()) throw Interrupted();
    if (!options.quiet) console.Show(text.Update(progress));
  };
  try {
    const ControlResult result = ControlAndSave(*system, options, inputs);
    console.Show(text.Finish());
    if (!options.quiet)
      console.Say(
          fmt::format("The report is {}.\n", (fs::path(options.out) / "report.html").string()));
    console.Result(options.json ? ControlJson(result) : ControlText(result));
    return Status::kDone;
  } catch (const Interrupted&) {
    console.Show(text.Finish());
    console.Say(options.control.learn ? "Stopped. The same command goes on from the last episode."
                                      : "Stopped.");
    return Status::kInterrupted;
  } catch (...) {
    console.Show(text.Finish());
    throw;
  }
}

}  // namespace internal
}  // namespace farstep
