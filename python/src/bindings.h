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
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "farstep/options.h"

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

template <class Input>
std::span<const double> Span(const Input& array) {
  return {array.data(), array.size()};
}

inline Query QueryOf(const InputArray<3>& past_states, const InputArray<3>& actions,
                     std::size_t horizon) {
  return {past_states.shape(0), past_states.shape(1), horizon, Span(past_states), Span(actions)};
}

// Read-only, and valid for as long as the object whose method returned it.
using View = nb::ndarray<nb::numpy, const double>;
inline View ViewOf(std::span<const double> values) {
  static constexpr double kNothing = 0;
  return {values.empty() ? &kNothing : values.data(), {values.size()}};
}

inline Array Copy(std::span<const double> row) {
  return ToArray({row.begin(), row.end()}, {row.size()});
}

template <class Call>
auto WithoutGil(const Call& call) {
  const nb::gil_scoped_release released;
  return call();
}

// Raises KeyboardInterrupt after Ctrl-C.
inline void CheckSignals() {
  const nb::gil_scoped_acquire acquired;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

// Errors become the library's own kinds, so that the command line shows no traceback.
template <class Call>
auto InPython(const Call& call) {
  const nb::gil_scoped_acquire acquired;
  try {
    return call();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    const auto bytes = nb::bytes(nb::str(error.value()).attr("encode")("utf-8", "replace"));
    if (error.matches(PyExc_ValueError)) throw std::invalid_argument(bytes.c_str());
    throw std::runtime_error(bytes.c_str());
  }
}

inline nb::object Import(const char* module, const char* name) {
  return nb::module_::import_(module).attr(name);
}

// They take the GIL, and import their modules on first use.
const Extensions& PythonExtensions();
GymFactory PythonGym();

void BindOptions(nb::module_& module);
void BindData(nb::module_& module);
void BindModel(nb::module_& module);
void BindFit(nb::module_& module);
void BindExport(nb::module_& module);
void BindSystems(nb::module_& module);
void BindTrainPolicy(nb::module_& module);
void BindControl(nb::module_& module);
void BindStudy(nb::module_& module);

}  // namespace farstep::python

#endif  // FARSTEP_PYTHON_SRC_BINDINGS_H_
