#include <nanobind/stl/pair.h>

#include <algorithm>

#include "bindings.h"
#include "farstep/jobs.h"
#include "farstep/model_episodes.h"
#include "farstep/policy_training.h"
#include "farstep/system.h"
#include "python_system.h"

namespace farstep::python {
namespace {

// `policy` is None, or takes the state and the number of actions, and returns that many.
Feedback FeedbackOf(nb::handle policy) {
  if (policy.is_none()) return {};
  return [policy](std::span<const double> state, std::span<double> action) {
    const nb::gil_scoped_acquire acquired;
    const auto chosen = nb::cast<InputArray<1>>(policy(Copy(state).cast(), action.size()));
    std::ranges::copy(Span(chosen), action.begin());
  };
}

Dataset SimulateSystem(nb::handle system, Options options, nb::handle policy,
                       const std::optional<Policy>& saved) {
  const std::unique_ptr<System> made = SystemOf(system, options.system);
  SimulateOptions& simulate = options.simulate;
  simulate.progress = [](double /*fraction*/) { CheckSignals(); };
  simulate.policy = FeedbackOf(policy);
  UsePolicy(saved, made->info(), options);
  return WithoutGil([&] { return Simulate(*made, simulate); });
}

Comparison CompareInLoop(const std::vector<NamedModel>& models, const Dataset& data,
                         const Options& options, nb::handle policy) {
  EvaluateOptions scoring = options.ForEvaluate();
  scoring.poll = CheckSignals;
  if (!policy.is_none()) {
    if (!options.closed_loop.empty()) {
      throw std::invalid_argument("Both policy and closed_loop are given. Give one.");
    }
    scoring.controllers = {FeedbackOf(policy)};
    scoring.threads = 1;
  } else if (!options.closed_loop.empty()) {
    scoring.controllers = RebuildControllers(
        *MakeSystem(options.closed_loop, options.system, PythonGym()), options.simulate, data);
  }
  return Compare(models, data, scoring);
}

auto Copied(std::span<const double> (ModelEpisodes::*values)() const) {
  return [values](const ModelEpisodes& self) { return Copy((self.*values)()); };
}

}  // namespace

void BindSystems(nb::module_& module) {
  module.def("simulate", &SimulateSystem, nb::arg("system"), nb::arg("options"),
             nb::arg("policy").none(), nb::arg("saved").none());
  module.def("compare_in_loop", &CompareInLoop, nb::arg("models"), nb::arg("data"),
             nb::arg("options"), nb::arg("policy").none(), ReleaseGil());
  nb::class_<ModelEpisodes>(module, "ModelEpisodes")
      .def("__init__",
           [](ModelEpisodes* self, const Model& model, const Dataset& starts, std::size_t count,
              const Options& options, bool start_anywhere) {
             new (self) ModelEpisodes(model, starts,
                                      {count, options.ForPredict().propagation, start_anywhere});
           })
      .def("reset", &ModelEpisodes::Reset)
      .def("step",
           [](ModelEpisodes& self, const InputArray<2>& actions) {
             WithoutGil([&] { self.Step(Span(actions)); });
           })
      .def("states", Copied(&ModelEpisodes::states))
      .def("outputs", Copied(&ModelEpisodes::outputs))
      .def("action_low", Copied(&ModelEpisodes::action_low))
      .def("action_high", Copied(&ModelEpisodes::action_high));
}

}  // namespace farstep::python
