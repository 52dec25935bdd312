#include "farstep/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "jobs/option_table.h"
#include "jobs/simulate_options.h"
#include "jobs/spelling.h"

namespace farstep::internal {
namespace {

using enum Option::Form;

constexpr auto kLoad = &Options::load;
constexpr auto kFit = &Options::fit;
constexpr auto kExport = &Options::exported;

void SetHorizon(Options& options, const Values& values) {
  try {
    Assign(values == Values{"all"} ? Values{std::to_string(kAllSteps)} : values,
           options.fit.horizon);
  } catch (const std::invalid_argument&) {
    options.fit.horizon = 0;
  }
  if (options.fit.horizon == 0) throw std::invalid_argument("a number of steps from 1, or all");
}

void SetTest(Options& options, const Values& values) {
  options.fit.hold_out_test = values != Values{"none"};
  if (options.fit.hold_out_test) options.test = values;
}

void SetSamples(Options& options, const Values& values) {
  Assign(values, options.samples);
  if (options.samples == 0) throw std::invalid_argument("1 or more");
}

void SetSeed(Options& options, const Values& values) {
  Assign(values, options.fit.seed);
  options.simulate.seed = options.fit.seed;
}

void SetThreads(Options& options, const Values& values) {
  Assign(values, options.fit.threads);
  options.load.threads = options.fit.threads;
}

void SetOperatingPoint(Options& options, const Values& values) {
  std::map<std::string, Signed> point;
  Assign(values, point);
  for (const auto& [column, number] : point) options.at[column] = number.value;
}

Table Roles() {
  return {
      {"state", "COLUMNS", kList, Set(kLoad, &LoadOptions::state),
       "What to predict: names, array names or globs (default: obvious names)"},
      {"action", "COLUMNS", kList, Set(kLoad, &LoadOptions::action),
       "The inputs; the action on row t acts between rows t and t + 1"},
      {"disturbance", "COLUMNS", kList, Set(kLoad, &LoadOptions::disturbance),
       "Measured inputs that a controller cannot choose, such as the wind"},
      {"output", "COLUMNS", kList, Set(kLoad, &LoadOptions::output),
       "Predicted and scored but never fed back, such as a reward"},
      {"angle", "COLUMN[:deg]", kList, Set(kLoad, &LoadOptions::angle), "States that wrap around"},
      {"quaternion", "W,X,Y,Z", kList, Set(kLoad, &LoadOptions::quaternion),
       "Four states that form a rotation; repeat it for each"},
  };
}

Table Rows() {
  return {
      {"time", "COLUMN[:UNIT]", kOne, Set(kLoad, &LoadOptions::time),
       "The time of each row, or none (default: an obvious name)"},
      {"episode", "COLUMN", kOne, Set(kLoad, &LoadOptions::episode),
       "Tells episodes in one file apart, or none (default: an obvious name)"},
      {"step", "SECONDS", kOne, Set(kLoad, &LoadOptions::step),
       "Time between rows; logs with a time column are resampled to it"},
  };
}

Table Goal() {
  return {
      {"horizon", "N|all", kOne, SetHorizon,
       "How many steps ahead matter; all is a free run (default: up to 50)"},
      {"history", "N", kOne, Set(kFit, &FitOptions::history),
       "The most past rows that the model may use (default: up to 20; 0 with --model)"},
      {"test", "DATA...|none", kPaths, SetTest,
       "Logs for the final score (default: part of the data is set aside)"},
      {"tolerance", "COLUMN=ERROR", kList, Set(kFit, &FitOptions::tolerance),
       "Acceptable error in the column's units, for the trusted horizon"},
      {"effort", Choices<Effort>(), kOne, Set(kFit, &FitOptions::effort),
       "How long to search (default: normal)"},
      {"time_limit", "SECONDS", kOne, Set(kFit, &FitOptions::time_limit),
       "Stop then, and keep the best model so far"},
      {"precision", Choices<Precision>(), kOne, Set(kFit, &FitOptions::precision),
       "Of the products in training (default: float32)"},
      {"init", "MODEL", kOne, Set(&Options::init),
       "Continue from a saved model, with its columns, instead of searching"},
      {"derivative", "X=VX", kList, Set(kFit, &FitOptions::derivative), "X is the integral of VX"},
      {"find_angles", "", kSwitch, Set(kFit, &FitOptions::find_angles),
       "Treat states that plainly wrap or flip sign as angles or quaternions (default: on)"},
      {"invariant", "COLUMNS", kList, Set(kFit, &FitOptions::invariant),
       "States whose value does not affect the motion, such as a world position"},
      {"causal", "", kSwitch, Set(kFit, &FitOptions::causal),
       "Search for a model to control with, from noisy logs of a feedback loop that hold the whole "
       "state"},
  };
}

Table Recipe() {
  return {
      {"model", Choices<ModelKind>(), kOne, Set(kFit, &FitOptions::model),
       "Deterministic or Probabilistic, single or Ensemble; -S predicts the state and not its "
       "change. The rest of this group needs it"},
      {"hidden", "WIDTHS", kList, Set(kFit, &FitOptions::hidden),
       "Layer widths (default: 256,256)"},
      {"activation", Choices<Activation>(), kOne, Set(kFit, &FitOptions::activation),
       "Of the hidden layers (default: relu)"},
      {"members", "N", kOne, Set(kFit, &FitOptions::members), "Size of an ensemble (default: 5)"},
      {"hidden_state", "N", kOne, Set(kFit, &FitOptions::hidden_state),
       "Number of states that are not logged (default: 0)"},
      {"scaling", "", kSwitch, Set(kFit, &FitOptions::scaling),
       "Scale states, actions and targets (default: on)"},
      {"optimizer", Choices<Optimizer>(), kOne, Set(kFit, &FitOptions::optimizer),
       "How weights are updated (default: adam)"},
      {"epochs", "N", kOne, Set(kFit, &FitOptions::epochs), "Passes over the data (default: 20)"},
      {"batch_size", "N", kOne, Set(kFit, &FitOptions::batch_size),
       "Windows in an update (default: 32, or 64 for P and PE)"},
      {"learning_rate", "RATE", kOne, Set(kFit, &FitOptions::learning_rate),
       "Size of an update (default: 3e-4, or 2.5e-5 for P and PE)"},
      {"weight_decay", "RATE", kOne, Set(kFit, &FitOptions::weight_decay),
       "Shrinks the weights (default: 0)"},
      {"loss_horizon", "N", kOne, Set(kFit, &FitOptions::loss_horizon),
       "Steps unrolled in the loss (default: 1)"},
      {"weights", Choices<Weights>(), kOne, Set(kFit, &FitOptions::weights),
       "Of the steps in the loss (default: uniform, or decay with --beta)"},
      {"beta", "BETA", kOne, Set(kFit, &FitOptions::beta), "Step j weighs BETA^j (default: 0.9)"},
  };
}

Option PropagationOption() {
  return {"propagation", Choices<Propagation>(), kOne, Set(&Options::propagation),
          "The mean (default), or a sample that changes member at every step or stays with one"};
}

Table Prediction() {
  return {
      {"start", "ROW", kOne, Set(&Options::start),
       "The last known row of each episode, from 0 (default: the model's history)"},
      {"horizon", "N|all", kOne, SetHorizon, "Steps to forecast (default: the model's horizon)"},
      PropagationOption(),
      {"samples", "N", kOne, SetSamples, "Draw N forecasts of each episode, by default with tsinf"},
  };
}

Table Inspecting() {
  return {
      {"horizon", "N|all", kOne, SetHorizon,
       "How far ahead matters (default: the model's horizon, or 50)"},
      {"test", "DATA...", kPaths, Set(&Options::test), "Logs to check against the training range"},
      {"model", "FILE", kOne, Set(&Options::init),
       "A fitted model, to measure how its errors grow"},
  };
}

Table Scoring() {
  return {
      {"horizon", "N|all", kOne, SetHorizon, "Steps to score (default: the first model's horizon)"},
      {"history", "N", kOne, Set(kFit, &FitOptions::history),
       "Rows before each forecast (default: the longest history of the models)"},
      PropagationOption(),
      {"normalize", "", kSwitch, Set(&Options::normalize),
       "Divide errors by each state's range, in the percentiles (default: on)"},
  };
}

Table ClosedLoop() {
  Table table{{"closed_loop", "SYSTEM", kOne, Set(&Options::closed_loop),
               "Compute each action from the predicted state, by the controllers that made these "
               "logs in simulate. Repeat its seed, and any of the following that it had"}};
  Add(table, "", SystemTable());
  Add(table, "", ActionTable());
  return table;
}

Table Exporting() {
  return {
      {"format", Choices<Format>(), kOne, Set(kExport, &ExportOptions::format),
       "C99 source, or ONNX graphs (default: c)"},
      {"name", "NAME", kOne, Set(kExport, &ExportOptions::name),
       "Starts the names of the files, and of everything in C (default: model, or policy)"},
  };
}

Option OperatingPoint() {
  return {"at", "COLUMN=VALUE", kList, SetOperatingPoint,
          "The states and actions of the operating point (default: 0)"};
}

}  // namespace

void Add(Table& table, const char* group, Table options) {
  for (Option& option : options) table.emplace_back(std::move(option)).group = group;
}

Option Seed() {
  return {"seed", "N", kOne, SetSeed, "The same seed gives the same result (default: 0)"};
}

Option Json() { return {"json", "", kSwitch, Set(&Options::json), "Print the result as JSON"}; }

Option Quiet() { return {"quiet", "", kSwitch, Set(&Options::quiet), "Show no progress"}; }

Option Threads() {
  return {"threads", "N", kOne, SetThreads, "Threads to use (default: every core)"};
}

Option Data() {
  return {"data", "DATA...", kPaths, Set(&Options::data), "Files, folders or globs"};
}

Option Out(const char* placeholder, const char* help) {
  return {"out", placeholder, kOne, Set(&Options::out), help};
}

namespace {

Table TableOf(Command command) {
  Table table;
  switch (command) {
    case Command::kLoad:
      Add(table, "Columns", Roles());
      Add(table, "Columns", Rows());
      return table;
    case Command::kFit:
      Add(table, "Files",
          {Data(),
           Out("DIR", "Gets model.farstep, report.html and summary.json (default: farstep-fit)")});
      Add(table, "Columns", TableOf(Command::kLoad));
      Add(table, "What to fit", Goal());
      Add(table, "One model instead of a search", Recipe());
      break;
    case Command::kPredict:
      Add(table, "Files", {Data(), Out("FILE", "Gets the CSV (default: standard output)")});
      Add(table, "Forecast", Prediction());
      Add(table, "Columns", Rows());
      break;
    case Command::kEvaluate:
      Add(table, "Files", {Data(), Out("FILE", "Gets the scores as JSON")});
      Add(table, "Scores", Scoring());
      Add(table, "Closed loop", ClosedLoop());
      Add(table, "Columns", Rows());
      break;
    case Command::kInspect:
      Add(table, "Files",
          {Data(), Out("FILE", "Gets the findings and measurements as JSON"), Json()});
      Add(table, "Columns", TableOf(Command::kLoad));
      Add(table, "Inspection", Inspecting());
      Add(table, "Running", {Threads()});
      return table;
    case Command::kExport:
      Add(table, "Files", {Out("DIR", "Gets the exported files"), Json()});
      Add(table, "Export", Exporting());
      return table;
    case Command::kLinearize:
      Add(table, "Files", {Out("FILE", "Gets the matrices as JSON"), Json()});
      Add(table, "Operating point", {OperatingPoint()});
      return table;
    case Command::kSimulate:
      return SimulateTable();
    case Command::kStudy:
      return StudyTable();
    case Command::kControl:
      return ControlTable();
    case Command::kTrainPolicy:
      return TrainPolicyTable();
    case Command::kDemo:
      Add(table, "Files",
          {Out("DIR", "Gets the logs and what fit writes (default: farstep-demo)")});
      break;
  }
  Add(table, "Running", {Seed(), Threads(), Json(), Quiet()});
  return table;
}

}  // namespace
}  // namespace farstep::internal

namespace farstep {

std::vector<Option> OptionsOf(Command command) { return internal::TableOf(command); }

Values SplitList(std::string_view text) {
  Values values(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ',') {
      values.emplace_back();
      continue;
    }
    if (text.substr(i).starts_with("\\,")) ++i;
    values.back() += text[i];
  }
  std::erase(values, "");
  return values;
}

Options ParseOptions(Command command, const Arguments& arguments, const Extensions& extensions) {
  const std::vector<Option> table = OptionsOf(command);
  Options options;
  options.load.reader = extensions.reader;
  options.exported.onnx_encoder = extensions.onnx_encoder;
  for (const auto& [name, values] : arguments) {
    const auto option = std::ranges::find(table, name, &Option::name);
    if (option == table.end()) {
      const std::string guess = internal::NearestName(name, table);
      throw std::invalid_argument(fmt::format("There is no option \"{}\".{}", name,
                                              guess.empty() ? "" : " Did you mean " + guess + "?"));
    }
    try {
      option->set(options, values);
    } catch (const std::invalid_argument& needed) {
      throw std::invalid_argument(
          fmt::format("{} is \"{}\". Give {}.", name, fmt::join(values, ","), needed.what()));
    }
  }
  return options;
}

PredictOptions Options::ForPredict() const {
  if (samples && propagation == Propagation::kExpectation) {
    throw std::invalid_argument(
        "samples needs a propagation that samples. Give ts1 or tsinf, or leave samples out.");
  }
  return {.propagation =
              propagation.value_or(samples ? Propagation::kTsInfinity : Propagation::kExpectation),
          .seed = fit.seed,
          .threads = fit.threads};
}

EvaluateOptions Options::ForEvaluate() const {
  return {.horizon = fit.horizon,
          .history = fit.history,
          .propagation = propagation.value_or(Propagation::kExpectation),
          .seed = fit.seed,
          .threads = fit.threads,
          .normalize = normalize};
}

}  // namespace farstep
