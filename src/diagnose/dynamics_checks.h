// The checks that rest on a surrogate, in the order in which each clears the way for the next.
#ifndef FARSTEP_DIAGNOSE_DYNAMICS_CHECKS_H_
#define FARSTEP_DIAGNOSE_DYNAMICS_CHECKS_H_

#include "data/windows.h"
#include "diagnose/outliers.h"
#include "diagnose/sample.h"
#include "diagnose/test_range.h"
#include "farstep/inspect.h"
#include "model/ensemble.h"

namespace farstep::internal {

// What there may be beside the logs. Either can be null.
struct Extras {
  const Ensemble* model;
  TestRange* test;
};

// Adds measurements and findings to `inspection`, or a note on why it could not.
void CheckDynamics(const Schema& schema, Segments logs, const Outliers& outliers, Reach reach,
                   Extras extras, Inspection& inspection);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_DYNAMICS_CHECKS_H_
