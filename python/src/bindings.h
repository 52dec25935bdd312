// What the binding files share.
#ifndef FARSTEP_PYTHON_SRC_BINDINGS_H_
#define FARSTEP_PYTHON_SRC_BINDINGS_H_

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace farstep::python {

namespace nb = nanobind;

template <int kDimensions>
using InputArray = nb::ndarray<const double, nb::ndim<kDimensions>, nb::c_contig, nb::device::cpu>;
using Array = nb::ndarray<nb::numpy, double>;
using ReleaseGil = nb::call_guard<nb::gil_scoped_release>;

// Hands `values` over to NumPy without a copy.
inline Array ToArray(std::vector<double> values, std::initializer_list<std::size_t> shape) {
  values.reserve(1);  // NumPy wants an address even for no values.
  auto held = std::make_unique<std::vector<double>>(std::move(values));
  const nb::capsule owner(
      held.get(), [](void* vector) noexcept { delete static_cast<std::vector<double>*>(vector); });
  return {held.release()->data(), shape, owner};
}

void BindOptions(nb::module_& module);
void BindData(nb::module_& module);
void BindModel(nb::module_& module);
void BindFit(nb::module_& module);

}  // namespace farstep::python

#endif  // FARSTEP_PYTHON_SRC_BINDINGS_H_
