#include <fmt/core.h>

#include "farstep/report.h"
#include "farstep/system.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"
#include "report/csv.h"
#include "report/text.h"

namespace farstep::internal {

Status RunSimulate(const Invocation& call, Console& console) {
  Options options = ParseOptions(Command::kSimulate, call);
  if (!options.out.empty()) CheckOutputFile(options.out, call);
  ProgressText text(console.Columns());
  if (!options.quiet) {
    options.simulate.progress = [&](double fraction) {
      console.Show(text.Update({.stage = "simulating", .fraction = fraction}));
    };
  }
  const Dataset data = Simulate(*MakeSystem(call.name, call.extensions.gym), options.simulate);
  console.Show(text.Finish());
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
