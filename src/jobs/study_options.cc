#include "jobs/option_table.h"

namespace farstep::internal {

Table StudyTable() { return {}; }

}  // namespace farstep::internal
