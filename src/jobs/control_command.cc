#include <stdexcept>

#include "jobs/commands.h"

namespace farstep::internal {

Status RunControl(const Invocation& /*call*/, Console& /*console*/) {
  throw std::runtime_error("This command is not built yet.");
}

}  // namespace farstep::internal
