#include <filesystem>

#include "farstep/jobs.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"
#include "jobs/spelling.h"
#include "report/csv.h"
#include "systems/pendulum.h"

namespace farstep::internal {

Status RunDemo(const Invocation& call, Console& console) {
  const Options options = ParseOptions(Command::kDemo, call);
  const std::filesystem::path folder = options.out.empty() ? "farstep-demo" : options.out;
  CheckFitFolder(folder);
  const Dataset data = SimulatePendulum(/*episodes=*/60, /*rows=*/300, options.fit.seed);
  const std::string logs = (folder / "pendulum.csv").string();
  WriteOutputFile(logs, LogCsv(data));

  Invocation fit = call;
  fit.arguments["out"] = {folder.string()};
  fit.arguments.insert({{"data", {logs}},
                        {"state", data.schema.state},
                        {"action", data.schema.action},
                        {"angle", {data.schema.angles.front().name}},
                        {"time", {data.schema.time}},
                        {"episode", {data.schema.episode}},
                        {"horizon", {"50"}},
                        {"tolerance", {"angle=0.1"}},
                        {"effort", {"quick"}}});
  if (!options.quiet) {
    console.Say("Simulated a pendulum with noisy sensors. Now running:\n  " +
                FitCommandLine(fit.arguments) + '\n');
  }
  return RunFit(fit, console);
}

}  // namespace farstep::internal
