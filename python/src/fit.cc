#include "farstep/fit.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>

#include "bindings.h"
#include "farstep/jobs.h"
#include "farstep/options.h"
#include "farstep/report.h"

namespace farstep::python {
namespace {

using Callback = nb::typed<nb::callable, bool(Progress)>;

// A first KeyboardInterrupt ends the fit with the best model so far. A second one is raised.
FitResult FitInterruptibly(const Dataset& data, const Options& options, std::optional<Dataset> test,
                           std::optional<Model> init, const Callback& progress) {
  FitOptions fit = options.fit;
  fit.test = std::move(test);
  fit.init = std::move(init);
  bool interrupted = false;
  fit.progress = [&](const Progress& now) {
    const nb::gil_scoped_acquire acquired;
    try {
      CheckSignals();
      return !interrupted && nb::cast<bool>(progress(Progress(now)));
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_KeyboardInterrupt) || std::exchange(interrupted, true)) throw;
      return false;
    }
  };
  const nb::gil_scoped_release released;
  FitResult result = Fit(data, fit);
  AddLoaderNotes(data, fit, result);
  return result;
}

// As text and as JSON.
std::pair<std::string, std::string> InspectToText(const Dataset& data, const Options& options,
                                                  std::optional<Dataset> test,
                                                  std::optional<Model> model) {
  const Inspection inspection =
      Inspect(data, {options.fit.horizon, std::move(model), std::move(test)});
  return {InspectionText(inspection), InspectionJson(inspection)};
}

}  // namespace

void BindFit(nb::module_& module) {
  nb::class_<Progress>(module, "Progress", "How far a fit has come.")
      .def_ro("stage", &Progress::stage)
      .def_ro("fraction", &Progress::fraction, "Of the whole fit, from 0 to 1.")
      .def_ro("seconds_left", &Progress::seconds_left);
  nb::class_<ProgressText>(module, "ProgressText")
      .def(nb::init<std::size_t>())
      .def("update", &ProgressText::Update)
      .def("finish", &ProgressText::Finish);
  nb::class_<FitResult>(module, "FitResult")
      .def_prop_ro("model", [](const FitResult& self) { return self.model; })
      .def("verdict", &Verdict)
      .def("summary", &SummaryJson, ReleaseGil())
      .def("report", &ReportHtml, ReleaseGil())
      .def("save", &SaveFit, ReleaseGil());
  nb::class_<Comparison>(module, "Comparison")
      .def("text", &ComparisonText)
      .def("summary", &ComparisonJson);
  module.def("check_fit_folder", &CheckFitFolder);
  module.def("fit", &FitInterruptibly, nb::arg("data"), nb::arg("options"), nb::arg("test").none(),
             nb::arg("init").none(), nb::arg("progress"));
  module.def("inspect", &InspectToText, nb::arg("data"), nb::arg("options"), nb::arg("test").none(),
             nb::arg("model").none(), ReleaseGil());
  module.def("common_schema", &CommonSchema);
}

}  // namespace farstep::python
