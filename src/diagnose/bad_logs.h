// Finding logs that do not follow the dynamics of the others.
#ifndef FARSTEP_DIAGNOSE_BAD_LOGS_H_
#define FARSTEP_DIAGNOSE_BAD_LOGS_H_

#include "diagnose/findings.h"
#include "diagnose/surrogate.h"

namespace farstep::internal {

// If they are few, removes them from `logs` and returns true.
bool CheckBadLogs(const Surrogate& surrogate, Reach reach, Segments& logs, Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_BAD_LOGS_H_
