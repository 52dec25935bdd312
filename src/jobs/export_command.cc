#include <fmt/format.h>

#include "base/files.h"
#include "farstep/jobs.h"
#include "farstep/policy.h"
#include "jobs/commands.h"
#include "report/json.h"

namespace farstep::internal {

Status RunExport(const Invocation& call, Console& console) {
  const Options options = ParseOptions(Command::kExport, call);
  const std::string& path = call.models.front();
  const std::string bytes = ReadFile(path);
  const std::vector<std::string> files =
      SaveFiles(Policy::Recognizes(bytes) ? Export(Policy::FromBytes(bytes, path), options.exported)
                                          : Export(Model::FromBytes(bytes, path), options.exported),
                options.out);
  console.Result(options.json ? Dump({{"files", files}}, 1) + '\n'
                              : fmt::format("{}\n", fmt::join(files, "\n")));
  return Status::kDone;
}

}  // namespace farstep::internal
