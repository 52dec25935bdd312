// Finding actions whose effect the logs cannot show.
#ifndef FARSTEP_DIAGNOSE_ACTIONS_H_
#define FARSTEP_DIAGNOSE_ACTIONS_H_

#include <vector>

#include "diagnose/findings.h"
#include "diagnose/gauge.h"

namespace farstep::internal {

void CheckConstantActions(const Schema& schema, const Segments& logs, Findings& findings);

// Drops from `gauge` each action that the state or earlier actions determine. Returns an entry for
// each action of the schema.
[[nodiscard]] std::vector<ActionEffect> CheckFreedom(const Sample& sample, Gauge& gauge,
                                                     Findings& findings);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_ACTIONS_H_
