// Finding logs that were given twice, whole or in part.
#ifndef FARSTEP_DIAGNOSE_DUPLICATES_H_
#define FARSTEP_DIAGNOSE_DUPLICATES_H_

#include "data/windows.h"
#include "diagnose/findings.h"

namespace farstep::internal {

// Removes the exact copies from `logs`.
void CheckDuplicates(Segments& logs, Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_DUPLICATES_H_
