#include <nanobind/stl/filesystem.h>

#include "bindings.h"
#include "farstep/jobs.h"
#include "farstep/linearize.h"
#include "farstep/report.h"

namespace farstep::python {
namespace {

auto Flat(std::vector<double> Linearization::* field) {
  return [field](const Linearization& self) { return Copy(self.*field); };
}

}  // namespace

void BindExport(nb::module_& module) {
  constexpr auto kOwned = nb::rv_policy::reference;
  nb::class_<Linearization>(module, "Linearization")
      .def_ro("coordinates", &Linearization::coordinates)
      .def_ro("measurements", &Linearization::measurements)
      .def_ro("outside", &Linearization::outside)
      .def_prop_ro("a", Flat(&Linearization::a), kOwned)
      .def_prop_ro("b", Flat(&Linearization::b), kOwned)
      .def_prop_ro("c", Flat(&Linearization::c), kOwned)
      .def_prop_ro("d", Flat(&Linearization::d), kOwned)
      .def_prop_ro("drift", Flat(&Linearization::drift), kOwned);
  module.def("input_name", &InputName);
  module.def("linearize",
             [](const Model& model, const InputArray<1>& state, const InputArray<1>& action) {
               return WithoutGil([&] { return Linearize(model, Span(state), Span(action)); });
             });
  module.def("jacobians", [](const Model& model, const InputArray<3>& past_states,
                             const InputArray<3>& actions, std::size_t horizon) {
    const Query query = QueryOf(past_states, actions, horizon);
    return WithoutGil([&] { return Jacobians(model, query, CheckSignals); });
  });
  module.def(
      "export",
      [](const Model& model, const Options& options, const std::filesystem::path& folder) {
        return SaveFiles(Export(model, options.exported), folder);
      },
      ReleaseGil());
}

}  // namespace farstep::python
