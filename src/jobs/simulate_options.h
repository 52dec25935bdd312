// The options of simulate that other commands take too.
#ifndef FARSTEP_JOBS_SIMULATE_OPTIONS_H_
#define FARSTEP_JOBS_SIMULATE_OPTIONS_H_

#include "jobs/option_table.h"

namespace farstep::internal {

// What chooses the actions and how they are logged, into Options::simulate.
Table ActionTable();
// Those, and how many episodes of what length.
Table LoggingTable();

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_SIMULATE_OPTIONS_H_
