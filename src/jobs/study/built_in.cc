#include "jobs/study/built_in.h"

namespace farstep::internal {

const std::map<std::string_view, std::string_view>& BuiltInFiles() {
  static const std::map<std::string_view, std::string_view> files = {
#include "studies.inc"
  };
  return files;
}

}  // namespace farstep::internal
