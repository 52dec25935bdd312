#include <fmt/format.h>

#include "farstep/jobs.h"
#include "jobs/commands.h"
#include "report/json.h"

namespace farstep::internal {

Status RunExport(const Invocation& call, Console& console) {
  const Options options = ParseOptions(Command::kExport, call);
  const std::vector<std::string> files =
      SaveFiles(Export(Model::Load(call.models.front()), options.exported), options.out);
  console.Result(options.json ? Dump({{"files", files}}, 1) + '\n'
                              : fmt::format("{}\n", fmt::join(files, "\n")));
  return Status::kDone;
}

}  // namespace farstep::internal
