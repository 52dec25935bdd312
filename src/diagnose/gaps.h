// Reporting the gaps, repeats and blank cells that the loader met.
#ifndef FARSTEP_DIAGNOSE_GAPS_H_
#define FARSTEP_DIAGNOSE_GAPS_H_

#include <cstddef>
#include <vector>

#include "diagnose/findings.h"

namespace farstep::internal {

void CheckGaps(const std::vector<Fault>& faults, std::size_t rows, std::size_t horizon,
               Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_GAPS_H_
