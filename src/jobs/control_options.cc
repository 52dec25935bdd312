#include "jobs/option_table.h"

namespace farstep::internal {

Table ControlTable() { return {}; }

}  // namespace farstep::internal
