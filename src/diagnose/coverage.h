// Whether the logs cover what the system does.
#ifndef FARSTEP_DIAGNOSE_COVERAGE_H_
#define FARSTEP_DIAGNOSE_COVERAGE_H_

#include "data/windows.h"
#include "diagnose/findings.h"

namespace farstep::internal {

// Returns the share of rows with a value outside the range of the other four fifths of the logs,
// which is how often new logs can be expected to leave the range of these.
double CheckCoverage(const Schema& schema, const Segments& logs, Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_COVERAGE_H_
