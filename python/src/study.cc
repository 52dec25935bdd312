#include "farstep/study.h"

#include <nanobind/stl/function.h>

#include "bindings.h"

namespace farstep::python {
namespace {

using Callback = nb::typed<nb::callable, bool(Progress)>;

// As text and as JSON. KeyboardInterrupt is raised once the running jobs have stopped.
std::vector<std::string> RunStudy(const std::string& study, const Options& options,
                                  const Callback& progress) {
  StudyOptions own = options.study;
  own.progress = [&](const Progress& now) {
    const nb::gil_scoped_acquire acquired;
    CheckSignals();
    return nb::cast<bool>(progress(Progress(now)));
  };
  const nb::gil_scoped_release released;
  const StudyResult result = Study(study, own, PythonExtensions());
  return {StudyText(result), StudyJson(result)};
}

}  // namespace

void BindStudy(nb::module_& module) {
  module.def("run_study", &RunStudy);
  nb::class_<StudyWorker>(module, "StudyWorker")
      .def("__init__", [](StudyWorker* self) { new (self) StudyWorker(PythonExtensions()); })
      .def("run", &StudyWorker::Run, ReleaseGil());
}

}  // namespace farstep::python
