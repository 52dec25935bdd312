// Forward differentiation, which appends operations of the same kinds to a program.
#ifndef FARSTEP_EXPORT_DERIVATIVE_H_
#define FARSTEP_EXPORT_DERIVATIVE_H_

#include <vector>

#include "export/program.h"

namespace farstep::internal {

// slope = J direction, for the Jacobian J of the joined results by the joined inputs. Only the
// operations that depend on `direction` have to be run again for another column.
struct Derivative {
  Value direction;
  Value slope;
};

Derivative Differentiate(const std::vector<Value>& results, const std::vector<Value>& inputs);

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_DERIVATIVE_H_
