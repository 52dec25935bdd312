// The one table of options, behind the command line, TOML files and Python's keywords.
#ifndef FARSTEP_OPTIONS_H_
#define FARSTEP_OPTIONS_H_

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/control.h"
#include "farstep/evaluate.h"
#include "farstep/export.h"
#include "farstep/fit.h"
#include "farstep/load.h"
#include "farstep/model.h"
#include "farstep/study.h"
#include "farstep/system.h"
#include "farstep/train_policy.h"

namespace farstep {

// kLoad stands for the options that choose columns, which kFit includes.
enum class Command {
  kLoad,
  kFit,
  kPredict,
  kEvaluate,
  kInspect,
  kExport,
  kLinearize,
  kSimulate,
  kStudy,
  kControl,
  kTrainPolicy,
  kDemo
};

// Everything that a command can be told. Commands share fit's horizon, history, seed and threads.
struct Options {
  LoadOptions load;
  FitOptions fit;
  ExportOptions exported;
  SystemOptions system;
  SimulateOptions simulate;
  StudyOptions study;
  ControlOptions control;
  TrainPolicyOptions train_policy;
  std::map<std::string, double> at;
  std::vector<std::string> data;
  std::vector<std::string> test;
  std::string init;
  std::string closed_loop;  // The system whose controllers evaluate rebuilds.
  std::string out;
  std::optional<std::size_t> start;
  std::string policy;  // A file, for simulate.
  bool explore = false;
  std::optional<Propagation> propagation;
  std::optional<int> samples;
  bool normalize = true;
  bool json = false;
  bool quiet = false;

  // Throws std::invalid_argument if samples are asked of the mean forecast.
  [[nodiscard]] PredictOptions ForPredict() const;
  [[nodiscard]] EvaluateOptions ForEvaluate() const;
};

using Values = std::vector<std::string>;
// Options as text, by name.
using Arguments = std::map<std::string, Values>;

struct Option {
  // How the command line spells the values.
  enum class Form {
    kSwitch,  // --name or --no-name
    kOne,     // --name VALUE
    kList,    // --name A,B, which may be repeated
    kPaths,   // --name A B
  };

  std::string name;  // With underscores; the flag has hyphens.
  std::string placeholder;
  Form form = Form::kOne;
  std::function<void(Options&, const Values&)> set;
  std::string help;
  std::string group;
};

[[nodiscard]] std::vector<Option> OptionsOf(Command command);

// Splits the text of a list at commas, except where written "\,".
[[nodiscard]] Values SplitList(std::string_view text);

// What only the Python package can do. Where one is empty, asking for it says what to install.
struct Extensions {
  Reader reader;
  OnnxEncoder onnx_encoder;
  GymFactory gym;
  Scheduler scheduler;
};

// An unknown name or a bad value throws std::invalid_argument.
[[nodiscard]] Options ParseOptions(Command command, const Arguments& arguments,
                                   const Extensions& extensions = {});

}  // namespace farstep

#endif  // FARSTEP_OPTIONS_H_
