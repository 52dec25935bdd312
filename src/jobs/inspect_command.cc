#include "farstep/inspect.h"
#include "farstep/report.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"

namespace farstep::internal {

Status RunInspect(const Invocation& call, Console& console) {
  const Options options = ParseOptions(Command::kInspect, call);
  if (!options.out.empty()) {
    Invocation reading = call;
    reading.models = {options.init};
    std::ranges::copy(options.test, std::back_inserter(reading.arguments["data"]));
    CheckOutputFile(options.out, reading);
  }
  InspectOptions inspect{.horizon = options.fit.horizon};
  if (!options.init.empty()) inspect.model = Model::Load(options.init);
  const Dataset data = inspect.model
                           ? LoadMatching(options.data, inspect.model->schema(), options.load)
                           : Load(options.data, options.load);
  if (!options.test.empty()) inspect.test = LoadMatching(options.test, data.schema, options.load);
  const Inspection inspection = Inspect(data, inspect);
  if (!options.out.empty()) WriteOutputFile(options.out, InspectionJson(inspection));
  console.Result(options.json ? InspectionJson(inspection) : InspectionText(inspection));
  return Status::kDone;
}

}  // namespace farstep::internal
