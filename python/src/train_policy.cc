#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>

#include "bindings.h"
#include "farstep/jobs.h"
#include "farstep/policy_training.h"
#include "python_system.h"

namespace farstep::python {
namespace {

using Callback = nb::typed<nb::callable, bool(Progress)>;
using Loader = nb::typed<nb::callable, Dataset(Options)>;

// `load` reads the logs, once it is known which columns they need.
PolicyResult Train(nb::handle system, const std::optional<Loader>& load, Options options,
                   const std::optional<Model>& model, const Callback& progress) {
  TrainPolicyOptions& own = options.train_policy;
  if (!options.out.empty()) UsePolicyFolder(options.out, own);
  const std::unique_ptr<System> made =
      system.is_none() ? nullptr : SystemOf(system, options.system);
  CompletePolicyOptions(options, model, made.get());
  const nb::object logs = load ? (*load)(Options(options)) : nb::none();
  const Dataset* data = load ? &nb::cast<const Dataset&>(logs) : nullptr;
  own.progress = [&](const Progress& now) {
    CheckSignals();
    const nb::gil_scoped_acquire acquired;
    return nb::cast<bool>(progress(Progress(now)));
  };
  const nb::gil_scoped_release released;
  return data != nullptr ? TrainPolicy(*data, made.get(), own) : TrainPolicy(*made, own);
}

void BindPolicy(nb::module_& module) {
  nb::class_<Policy>(module, "Policy")
      .def_static("load", &Policy::Load)
      .def_static(
          "from_bytes",
          [](const nb::bytes& bytes) { return Policy::FromBytes({bytes.c_str(), bytes.size()}); })
      .def("save", &Policy::Save)
      .def("to_bytes",
           [](const Policy& self) {
             const std::string bytes = self.ToBytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("export",
           [](const Policy& self, const Options& options, const std::filesystem::path& folder) {
             return WithoutGil([&] { return SaveFiles(Export(self, options.exported), folder); });
           })
      .def_prop_ro("schema", [](const Policy& self) { return self.schema(); })
      .def_prop_ro("description", &Policy::description)
      .def("action_low", [](const Policy& self) { return Copy(self.action_low()); })
      .def("action_high", [](const Policy& self) { return Copy(self.action_high()); })
      .def("filter", &Policy::filter);
  nb::class_<PolicyRunner>(module, "PolicyRunner")
      .def(nb::init<const Policy&, std::optional<std::uint64_t>>(), nb::arg("policy"),
           nb::arg("seed").none())
      .def("act", [](PolicyRunner& self,
                     const InputArray<1>& state) { return Copy(self.Act(Span(state))); })
      .def("override",
           [](PolicyRunner& self, const InputArray<1>& action) { self.Override(Span(action)); })
      .def("state", [](const PolicyRunner& self) { return Copy(self.state()); });
}

}  // namespace

void BindTrainPolicy(nb::module_& module) {
  BindPolicy(module);
  nb::class_<PolicyResult>(module, "PolicyResult")
      .def_prop_ro("policy", [](const PolicyResult& self) { return self.policy; })
      .def_prop_ro("model", [](const PolicyResult& self) { return self.model; })
      .def_prop_ro("replay",
                   [](const PolicyResult& self) {
                     return self.replay.episodes.empty() ? std::nullopt
                                                         : std::optional(self.replay);
                   })
      .def("verdict", [](const PolicyResult& self) { return Verdict(self); })
      .def("summary", nb::overload_cast<const PolicyResult&, const std::string&>(&SummaryJson))
      .def("report", nb::overload_cast<const PolicyResult&, const std::string&>(&ReportHtml))
      .def("save", &SavePolicyResult, ReleaseGil());
  module.def("train_policy", &Train, nb::arg("system").none(), nb::arg("load").none(),
             nb::arg("options"), nb::arg("model").none(), nb::arg("progress"));
}

}  // namespace farstep::python
