#include <nanobind/stl/map.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "bindings.h"
#include "farstep/control_loop.h"
#include "farstep/report.h"
#include "python_system.h"

namespace farstep::python {
namespace {

// `function` takes the states, the actions and the outputs as [steps][columns][count], and gives
// as many costs. They are copies, so it may keep them. The caller keeps `function` alive.
CostFunction ToCostFunction(nb::handle function) {
  if (function.is_none()) return {};
  return [function](const Plans& plans, std::span<double> costs) {
    const nb::gil_scoped_acquire acquired;
    const auto copy = [&](const Plans::Array& array) {
      const std::size_t size = plans.steps * array.columns * plans.count;
      return ToArray({array.data, array.data + size}, {plans.steps, array.columns, plans.count})
          .cast();
    };
    const auto given = nb::cast<InputArray<1>>(
        function(copy(plans.states), copy(plans.actions), copy(plans.outputs)));
    std::copy_n(given.data(), std::min(given.size(), costs.size()), costs.begin());
  };
}

// A controller with the system that it refers to, and its last decision.
class Held {
 public:
  Held(const std::optional<Model>& model, const Options& options, bool rewarded, nb::handle cost)
      : system_(options.control.system.empty()
                    ? nullptr
                    : MakeSystem(options.control.system, options.system, PythonExtensions().gym)),
        controller_(
            Make(model, options, {rewarded ? system_.get() : nullptr, ToCostFunction(cost)})) {}

  // Calls release the GIL, so another thread or the cost function could get in.
  template <class Use>
  auto With(const Use& use) {
    if (std::exchange(busy_, true)) {
      throw std::runtime_error("The controller is in use. It belongs to one thread at a time.");
    }
    const std::unique_ptr<bool, void (*)(bool*)> release(&busy_, [](bool* busy) { *busy = false; });
    return use(controller_, decision_);
  }

 private:
  [[nodiscard]] Controller Make(const std::optional<Model>& model, const Options& options,
                                const Cost& cost) const {
    ControllerOptions given = options.control.controller;
    given.seed = options.fit.seed;
    given.threads = options.fit.threads;
    if (model) return {*model, given, cost};
    if (!system_) throw std::invalid_argument("Give a model, or a system to plan with.");
    return {*system_, given, cost};
  }

  std::unique_ptr<System> system_;
  Controller controller_;
  Decision decision_;
  bool busy_ = false;
};

Array Act(Held& held, const InputArray<1>& observation, const InputArray<1>& applied) {
  return held.With([&](Controller& controller, Decision& decision) {
    decision = WithoutGil([&] { return controller.Act(Span(observation), Span(applied)); });
    return Copy(decision.action);
  });
}

nb::dict Describe(const Controller& controller, const Decision& decision) {
  const Schema& schema = controller.schema();
  const auto rows = [](std::span<const double> values, std::size_t width) {
    return ToArray({values.begin(), values.end()}, {values.size() / width, width}).cast();
  };
  nb::dict fields;
  fields["status"] = Name(decision.status);
  fields["cost"] = decision.cost;
  fields["plans"] = decision.plans;
  fields["outside"] =
      decision.outside ? nb::cast(InputName(schema, *decision.outside)) : nb::none();
  fields["plan"] = rows(decision.plan, controller.actions().size());
  fields["forecast"] = rows(decision.forecast, schema.state.size());
  return fields;
}

auto Setter(void (Controller::*set)(std::string_view, std::span<const double>)) {
  return [set](Held& held, std::string_view column, const InputArray<1>& values) {
    held.With([&](Controller& controller, Decision&) { (controller.*set)(column, Span(values)); });
  };
}

template <class Get>
auto Getter(Get get) {
  return [get](Held& held) {
    return held.With([&](Controller& controller, Decision& last) { return get(controller, last); });
  };
}

std::vector<std::string> ControllerOptionNames() {
  const std::set<std::string> groups = {"The system", "Cost", "Actions", "Planner"};
  std::vector<std::string> names = {"seed", "threads"};
  for (const Option& option : OptionsOf(Command::kControl)) {
    if (groups.contains(option.group)) names.push_back(option.name);
  }
  return names;
}

// `cost` takes the schema, and gives the cost function or None.
ControlResult Run(nb::handle system, const Options& options, std::optional<Model> model,
                  Reference reference, nb::handle cost, nb::handle progress) {
  const std::unique_ptr<System> made = SystemOf(system, options.system);
  ControlInputs inputs{std::move(model), std::move(reference)};
  const nb::object function =
      cost(Schema(inputs.model ? inputs.model->schema() : made->info().schema));
  inputs.cost = ToCostFunction(function);
  auto next = std::chrono::steady_clock::now();
  inputs.progress = [&](const Progress& now) {
    if (std::chrono::steady_clock::now() < next) return;
    const nb::gil_scoped_acquire acquired;
    CheckSignals();
    progress(Progress(now));
    next = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  };
  return WithoutGil([&] { return ControlAndSave(*made, options, inputs); });
}

}  // namespace

void BindControl(nb::module_& module) {
  nb::class_<Held>(module, "Controller")
      .def(nb::init<const std::optional<Model>&, const Options&, bool, nb::handle>(),
           nb::arg("model").none(), nb::arg("options"), nb::arg("rewarded"), nb::arg("cost").none())
      .def("act", &Act)
      .def("reset", Getter([](Controller& controller, Decision&) { controller.Reset(); }))
      .def("set_target", Setter(&Controller::SetTarget))
      .def("set_disturbance", Setter(&Controller::SetDisturbance))
      .def("decision", Getter(&Describe))
      .def("schema", Getter([](Controller& controller, Decision&) { return controller.schema(); }))
      .def("actions",
           Getter([](Controller& controller, Decision&) { return controller.actions(); }));
  nb::class_<ControlResult>(module, "ControlResult")
      .def_ro("model", &ControlResult::model)
      .def_ro("logs", &ControlResult::logs)
      .def("learning_logs",
           [](const ControlResult& self) {
             return self.learning ? std::optional(self.learning->logs) : std::nullopt;
           })
      .def("text", &ControlText)
      .def("summary", &ControlJson)
      .def("report", &ControlHtml, ReleaseGil());
  module.def("controller_option_names", &ControllerOptionNames);
  module.def("control", &Run, nb::arg("system"), nb::arg("options"), nb::arg("model").none(),
             nb::arg("reference"), nb::arg("cost"), nb::arg("progress"));
}

}  // namespace farstep::python
