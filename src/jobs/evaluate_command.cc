#include "farstep/jobs.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"

namespace farstep::internal {

Status RunEvaluate(const Invocation& call, Console& console) {
  const Options options = ParseOptions(Command::kEvaluate, call);
  std::vector<NamedModel> models;
  models.reserve(call.models.size());
  for (const std::string& path : call.models) models.emplace_back(path, Model::Load(path));
  if (!options.out.empty()) CheckOutputFile(options.out, call);
  std::unique_ptr<System> system;
  if (!options.closed_loop.empty()) {
    system = MakeSystem(options.closed_loop, options.system, call.extensions.gym);
  }
  const Dataset data = LoadMatching(options.data, CommonSchema(models), options.load);
  EvaluateOptions scoring = options.ForEvaluate();
  if (system) scoring.controllers = RebuildControllers(*system, options.simulate, data);
  const Comparison comparison = Compare(models, data, scoring);
  if (!options.out.empty()) WriteOutputFile(options.out, ComparisonJson(comparison));
  console.Result(options.json ? ComparisonJson(comparison) : ComparisonText(comparison));
  return Status::kDone;
}

}  // namespace farstep::internal
