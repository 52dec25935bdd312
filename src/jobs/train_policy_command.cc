#include <stdexcept>

#include "jobs/commands.h"

namespace farstep::internal {

Status RunTrainPolicy(const Invocation& /*call*/, Console& /*console*/) {
  throw std::runtime_error("This command is not built yet.");
}

}  // namespace farstep::internal
