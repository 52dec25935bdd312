// Calls from the library into the modules that only Python has.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include "bindings.h"

namespace farstep::python {
namespace {

std::vector<double> ToVector(const InputArray<1>& array) {
  return {array.data(), array.data() + array.size()};
}

std::vector<ReaderTable> ReadTables(const std::string& file) {
  using Numbers = std::function<InputArray<1>()>;
  using Columns =
      std::vector<std::pair<std::string, std::variant<std::vector<std::string>, Numbers>>>;
  using Tables = std::vector<std::tuple<std::string, std::size_t, Columns>>;
  std::vector<ReaderTable> tables;
  for (auto& [topic, rows, columns] : InPython([&] {
         return nb::cast<Tables>(Import("farstep._readers", "read")(std::filesystem::path(file)));
       })) {
    tables.push_back({topic, rows});
    for (auto& [name, cells] : columns) {
      ReaderColumn& column = tables.back().columns.emplace_back(ReaderColumn{name});
      if (const auto* numbers = std::get_if<Numbers>(&cells)) {
        column.numbers = [read = *numbers] { return InPython([&] { return ToVector(read()); }); };
      } else {
        column.text = std::move(std::get<0>(cells));
      }
    }
  }
  return tables;
}

std::string EncodeOnnx(const std::string& text) {
  return InPython([&] {
    const nb::bytes bytes(Import("farstep._onnx", "encode")(text));
    return std::string(bytes.c_str(), bytes.size());
  });
}

void RunOnDask(const std::string& address, const std::vector<std::string>& jobs,
               const std::function<void(std::size_t, const std::string&)>& deliver,
               const std::function<bool()>& proceed) {
  InPython([&] { Import("farstep._dask", "run_jobs")(address, jobs, deliver, proceed); });
}

}  // namespace

const Extensions& PythonExtensions() {
  static const Extensions extensions{ReadTables, EncodeOnnx, PythonGym(), RunOnDask};
  return extensions;
}

}  // namespace farstep::python
