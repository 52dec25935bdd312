// Systems whose steps run in Python.
#ifndef FARSTEP_PYTHON_SRC_PYTHON_SYSTEM_H_
#define FARSTEP_PYTHON_SRC_PYTHON_SYSTEM_H_

#include "bindings.h"

namespace farstep::python {

// The system for a name or a gymnasium.Env. The caller holds the GIL.
std::unique_ptr<System> SystemOf(nb::handle system, const SystemOptions& options);

}  // namespace farstep::python

#endif  // FARSTEP_PYTHON_SRC_PYTHON_SYSTEM_H_
