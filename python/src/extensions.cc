// Calls from the library into the modules that only Python has.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <stdexcept>

#include "bindings.h"

namespace farstep::python {
namespace {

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

nb::object Import(const char* module, const char* name) {
  return nb::module_::import_(module).attr(name);
}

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

class PythonSystem : public System {
 public:
  explicit PythonSystem(nb::object system) : system_(std::move(system)) {
    info_.name = nb::cast<std::string>(system_.attr("name"));
    info_.schema.state = nb::cast<std::vector<std::string>>(system_.attr("state"));
    info_.schema.action = nb::cast<std::vector<std::string>>(system_.attr("action"));
    info_.schema.step = nb::cast<std::optional<double>>(system_.attr("step_seconds"));
    info_.action_low = nb::cast<std::vector<double>>(system_.attr("action_low"));
    info_.action_high = nb::cast<std::vector<double>>(system_.attr("action_high"));
  }
  ~PythonSystem() override {
    const nb::gil_scoped_acquire acquired;
    system_.reset();
  }

  [[nodiscard]] const SystemInfo& info() const override { return info_; }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    InPython([&] { Store(system_.attr("reset")(seed), state); });
  }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    return InPython([&] {
      const nb::object result = system_.attr("step")(Copy(action).cast());
      Store(result[0], state);
      return Transition{nb::cast<double>(result[1]), nb::cast<bool>(result[2]),
                        nb::cast<bool>(result[3])};
    });
  }

 private:
  // The Python side has checked the size.
  static void Store(nb::handle observation, std::span<double> state) {
    std::ranges::copy(Span(nb::cast<InputArray<1>>(observation)), state.begin());
  }

  nb::object system_;
  SystemInfo info_;
};

std::unique_ptr<System> MakeGymSystem(const std::string& id) {
  return InPython([&] { return WrapSystem(Import("farstep._gym_system", "GymSystem")(id)); });
}

}  // namespace

std::unique_ptr<System> WrapSystem(nb::object system) {
  return std::make_unique<PythonSystem>(std::move(system));
}

const Extensions& PythonExtensions() {
  static const Extensions extensions{ReadTables, EncodeOnnx, MakeGymSystem};
  return extensions;
}

}  // namespace farstep::python
