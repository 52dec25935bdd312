#include "bindings.h"

namespace farstep::python {

void BindTrainPolicy(nb::module_& /*module*/) {}

}  // namespace farstep::python
