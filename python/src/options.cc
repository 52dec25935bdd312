#include "farstep/options.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/string_view.h>

#include "bindings.h"

namespace farstep::python {

void BindOptions(nb::module_& module) {
  nb::enum_<Command>(module, "Command")
      .value("LOAD", Command::kLoad)
      .value("FIT", Command::kFit)
      .value("INSPECT", Command::kInspect)
      .value("EXPORT", Command::kExport)
      .value("SIMULATE", Command::kSimulate)
      .value("STUDY", Command::kStudy)
      .value("CONTROL", Command::kControl)
      .value("TRAIN_POLICY", Command::kTrainPolicy)
      .value("PREDICT", Command::kPredict)
      .value("EVALUATE", Command::kEvaluate);
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("placeholder", &Option::placeholder)
      .def_ro("help", &Option::help)
      .def_prop_ro("is_list", [](const Option& self) { return self.form == Option::Form::kList; });
  nb::class_<Options>(module, "Options")
      .def_ro("start", &Options::start)
      .def_ro("quiet", &Options::quiet)
      .def_ro("out", &Options::out);
  module.def("options_of", &OptionsOf);
  module.def("parse_options", [](Command command, const Arguments& arguments) {
    return ParseOptions(command, arguments, PythonExtensions());
  });
  module.def("split_list", &SplitList);
}

}  // namespace farstep::python
