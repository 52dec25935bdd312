#include "bindings.h"

namespace farstep::python {

void BindControl(nb::module_& /*module*/) {}

}  // namespace farstep::python
