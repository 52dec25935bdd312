#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/variant.h>

#include "bindings.h"
#include "farstep/load.h"
#include "farstep/options.h"

namespace farstep::python {
namespace {

using Cells = std::variant<InputArray<1>, std::vector<std::string>>;
using Table = std::pair<std::string, std::vector<std::pair<std::string, Cells>>>;

Dataset LoadPaths(const std::vector<std::string>& paths, const Options& options,
                  const std::optional<Schema>& schema, std::optional<std::size_t> known_rows) {
  return schema ? LoadMatching(paths, *schema, options.load, known_rows)
                : Load(paths, options.load);
}

Dataset LoadTables(const std::vector<Table>& tables, const Options& options,
                   const std::optional<Schema>& schema, std::optional<std::size_t> known_rows) {
  std::vector<NamedColumns> views;
  for (const auto& [table_name, columns] : tables) {
    views.push_back({table_name});
    for (const auto& [name, cells] : columns) {
      Column& column = views.back().columns.emplace_back(Column{name});
      if (const auto* numbers = std::get_if<0>(&cells)) {
        column.numbers = {numbers->data(), numbers->size()};
      } else {
        column.text = std::get<1>(cells);
      }
    }
  }
  const nb::gil_scoped_release released;
  return schema ? LoadColumnsMatching(views, *schema, options.load, known_rows)
                : LoadColumns(views, options.load);
}

auto Rows(std::vector<double> Episode::* field) {
  return [field](const Episode& self) {
    return ToArray(self.*field, {self.rows, (self.*field).size() / self.rows});
  };
}

}  // namespace

void BindData(nb::module_& module) {
  constexpr auto kOwned = nb::rv_policy::reference;
  nb::class_<Angle>(module, "Angle", "A state that wraps around after one turn.")
      .def_ro("name", &Angle::name)
      .def_ro("degrees", &Angle::degrees);
  nb::class_<Schema>(module, "Schema", "The names of the columns, by role.")
      .def_ro("state", &Schema::state)
      .def_ro("action", &Schema::action)
      .def_ro("output", &Schema::output)
      .def_ro("disturbance", &Schema::disturbance, "The actions that are measured, not chosen.")
      .def_ro("angles", &Schema::angles)
      .def_ro("quaternions", &Schema::quaternions)
      .def_ro("step", &Schema::step, "Seconds between rows, where known.")
      .def("__repr__", [](const Schema& self) {
        return nb::str("Schema(state={}, action={}, output={}, step={})")
            .format(self.state, self.action, self.output, self.step);
      });
  nb::class_<Episode>(module, "Episode", "An unbroken run of rows. The arrays are copies.")
      .def_ro("name", &Episode::name)
      .def_ro("source", &Episode::source)
      .def_ro("rows", &Episode::rows)
      .def_prop_ro(
          "terminated",
          [](const Episode& self) { return self.ending == Episode::Ending::kTerminated; },
          "Whether the log says that it has no future.")
      .def_prop_ro("states", Rows(&Episode::states), kOwned)
      .def_prop_ro("actions", Rows(&Episode::actions), kOwned)
      .def_prop_ro("outputs", Rows(&Episode::outputs), kOwned);
  nb::class_<Dataset>(module, "Dataset", "Logs in memory, from farstep.load.")
      .def_ro("schema", &Dataset::schema)
      .def_ro("episodes", &Dataset::episodes)
      .def_ro("notes", &Dataset::notes, "What the loader chose or repaired.")
      .def("__repr__", [](const Dataset& self) {
        return nb::str("<farstep.Dataset: {} episodes, {}>")
            .format(self.episodes.size(), self.schema);
      });
  module.def("load_paths", &LoadPaths, nb::arg("paths"), nb::arg("options"),
             nb::arg("schema").none(), nb::arg("known_rows").none(), ReleaseGil());
  module.def("load_tables", &LoadTables, nb::arg("tables"), nb::arg("options"),
             nb::arg("schema").none(), nb::arg("known_rows").none());
}

}  // namespace farstep::python
