#include "bindings.h"

namespace farstep::python {

void BindStudy(nb::module_& /*module*/) {}

}  // namespace farstep::python
