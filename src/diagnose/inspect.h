// Inspect, for logs that have been checked.
#ifndef FARSTEP_DIAGNOSE_INSPECT_H_
#define FARSTEP_DIAGNOSE_INSPECT_H_

#include <optional>
#include <vector>

#include "data/windows.h"
#include "farstep/inspect.h"
#include "model/ensemble.h"

namespace farstep::internal {

// `schema` has the columns of `data`, and may list more angles. `model` may be null, and `test`
// empty.
[[nodiscard]] Inspection InspectChecked(const Schema& schema, const Dataset& data, int horizon,
                                        const Ensemble* model, const Segments& test);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_INSPECT_H_
