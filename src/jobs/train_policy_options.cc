#include "jobs/option_table.h"

namespace farstep::internal {

Table TrainPolicyTable() { return {}; }

}  // namespace farstep::internal
