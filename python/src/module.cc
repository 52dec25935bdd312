#include <iostream>

#include "bindings.h"
#include "farstep/cli.h"

NB_MODULE(_core, module) {
  namespace python = farstep::python;
  module.doc() = "The C++ core. Use it through the farstep package.";
  module.def("version", [] { return std::string(farstep::Version()); });
  // The words are bytes, because a path need not be UTF-8.
  module.def("run_command_line", [](const std::vector<nanobind::bytes>& encoded) {
    std::vector<std::string> words;
    words.reserve(encoded.size());
    for (const nanobind::bytes& word : encoded) words.emplace_back(word.c_str(), word.size());
    const nanobind::gil_scoped_release released;
    return farstep::RunCommandLine(words, std::cout, std::cerr, python::PythonExtensions());
  });
  python::BindOptions(module);
  python::BindData(module);
  python::BindModel(module);
  python::BindFit(module);
  python::BindExport(module);
  python::BindSystems(module);
  python::BindTrainPolicy(module);
  python::BindControl(module);
  python::BindStudy(module);
}
