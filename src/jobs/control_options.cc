#include <fmt/format.h>

#include <set>

#include "jobs/option_table.h"

namespace farstep::internal {
namespace {

using enum Option::Form;

constexpr auto kControl = &Options::control;

template <class Field>
decltype(Option::set) SetController(Field field) {
  return [=](Options& options, const Values& values) {
    Assign(values, options.control.controller.*field);
  };
}

template <class Field>
decltype(Option::set) SetLearning(Field field) {
  return [=](Options& options, const Values& values) {
    Assign(values, options.control.learning.*field);
  };
}

// With `bare`, a lone number is for every action.
decltype(Option::set) SetByColumn(ByColumn ControllerOptions::* field, bool bare = true) {
  return [=](Options& options, Values values) {
    if (bare && values.size() == 1 && values[0].find('=') == std::string::npos)
      values[0].insert(0, "*=");
    std::map<std::string, Signed> numbers;
    Assign(values, numbers);
    for (const auto& [name, number] : numbers)
      (options.control.controller.*field)[name] = number.value;
  };
}

void SetStopReturn(Options& options, const Values& values) {
  Signed number;
  Assign(values, number);
  options.control.learning.stop_return = number.value;
}

Table Episodes() {
  return {
      {"system", "SYSTEM", kOne, Set(kControl, &ControlOptions::system),
       "A built-in system, or gym:ID. Without a model, plans use its true equations"},
      {"episodes", "N", kOne, Set(kControl, &ControlOptions::episodes),
       "How many to score (default: 10)"},
      {"steps", "N", kOne, Set(kControl, &ControlOptions::steps),
       "The most steps in each (default: the system's own)"},
      {"reference", "FILE", kOne, Set(kControl, &ControlOptions::reference),
       "A log of targets and disturbances by column name, a row for each step"},
  };
}

Table Costs() {
  return {
      {"target", "COLUMN=VALUE", kList, SetByColumn(&ControllerOptions::target, /*bare=*/false),
       "Where states, actions or outputs should be (default: maximise the system's return)"},
      {"weight", "COLUMN=WEIGHT", kList, SetByColumn(&ControllerOptions::weight, /*bare=*/false),
       "Of a column's squared distance from its target, or else from 0 (default: 1)"},
      {"reward", "COLUMN", kOne, SetController(&ControllerOptions::reward),
       "An output of the model to maximise"},
      {"caution", "WEIGHT", kOne, SetController(&ControllerOptions::caution),
       "The penalty for leaving the training data (default: 1, or 0 with learn)"},
  };
}

Table Actions() {
  const char* const per_action = "[ACTION=]VALUE";
  return {
      {"action_low", per_action, kList, SetByColumn(&ControllerOptions::action_low),
       "Lower bounds (default: the system's, or else the training data's)"},
      {"action_high", per_action, kList, SetByColumn(&ControllerOptions::action_high),
       "Upper bounds"},
      {"action_rate", per_action, kList, SetByColumn(&ControllerOptions::action_rate),
       "The largest change from one step to the next (default: any)"},
      {"fallback", per_action, kList, SetByColumn(&ControllerOptions::fallback),
       "The action when planning fails (default: the nearest to 0 in bounds)"},
      {"delay", "STEPS", kOne, SetController(&ControllerOptions::delay),
       "From a command to its effect (default: 0)"},
      {"deadline", "SECONDS", kOne, SetController(&ControllerOptions::deadline),
       "A control step returns its best plan by then (default: none)"},
  };
}

Table Planning() {
  return {
      {"planner", Choices<Planner>(), kOne, SetController(&ControllerOptions::planner),
       "The cross-entropy method (default), or path integral control"},
      {"horizon", "N", kOne, SetController(&ControllerOptions::horizon),
       "Steps to plan ahead (default: the system's own time scale, or else 30; without a system, "
       "the model's horizon, from 10 to 50)"},
      {"horizon_seconds", "SECONDS", kOne, SetController(&ControllerOptions::horizon_seconds),
       "The same, as a time"},
      {"knots", "N", kOne, SetController(&ControllerOptions::knots),
       "Actions are linear between this many points (default: 8)"},
      {"samples", "N", kOne, SetController(&ControllerOptions::samples),
       "Plans tried in an iteration (default: 128)"},
      {"iterations", "N", kOne, SetController(&ControllerOptions::iterations),
       "In a control step (default: 3)"},
      {"exploration", "SHARE", kOne, SetController(&ControllerOptions::exploration),
       "The widest noise on a plan, as a share of half the bounds (default: 1)"},
      {"elites", "N", kOne, SetController(&ControllerOptions::elites),
       "Plans that cem averages (default: 1 in 32)"},
      {"temperature", "SHARE", kOne, SetController(&ControllerOptions::temperature),
       "Of mppi, as a share of the spread of the costs (default: 0.01)"},
      {"particles", "N", kOne, SetController(&ControllerOptions::particles),
       "Forecasts of each plan, by the model's members (default: 2, or 20 if they are samples)"},
      {"propagation", Choices<Propagation>(), kOne, SetController(&ControllerOptions::propagation),
       "A particle is a member's mean (default), or a sample that changes member at every step or "
       "stays with one"},
      {"precision", Choices<Precision>(), kOne, SetController(&ControllerOptions::precision),
       "Of the products in planning (default: float32)"},
  };
}

Table Learning() {
  return {
      {"learn", "", kSwitch, Set(kControl, &ControlOptions::learn),
       "Learn the model from the episodes so far, before each new one. Resumes from out"},
      {"random_episodes", "N", kOne, SetLearning(&LearnOptions::random_episodes),
       "Episodes of random actions to start from (default: 5)"},
      {"learn_episodes", "N", kOne, SetLearning(&LearnOptions::learn_episodes),
       "The most episodes under the controller (default: 45)"},
      {"stop_return", "RETURN", kOne, SetStopReturn,
       "Stop learning once three episodes in a row return this much"},
      {"members", "N", kOne, SetLearning(&LearnOptions::members), "Of the model (default: 2)"},
      {"hidden", "WIDTHS", kList, SetLearning(&LearnOptions::hidden),
       "Layer widths (default: two layers of 32 to 128, by the number of columns)"},
      {"history", "N", kOne, SetLearning(&LearnOptions::history),
       "Past rows that the model's filter is trained on (default: up to 20)"},
      {"updates", "N", kOne, SetLearning(&LearnOptions::updates),
       "Of each member in a refit (default: 1000)"},
  };
}

// Makes each option that shapes the learning leave its text in ControlOptions::settings.
void RecordSettings(Table& table) {
  const std::set<std::string> free = {"out",         "episodes", "learn_episodes",
                                      "stop_return", "threads",  "quiet",
                                      "json",        "learn",    "system"};
  for (Option& option : table) {
    if (free.contains(option.name)) continue;
    option.set = [set = option.set, name = option.name](Options& options, const Values& values) {
      set(options, values);
      options.control.settings[name] = fmt::format("{}", fmt::join(values, ","));
    };
  }
}

}  // namespace

Table ControlTable() {
  Table table;
  Add(table, "Files",
      {Out("DIR",
           "Gets report.html, summary.json and episodes.csv; with learn, also the model and a "
           "checkpoint (default: farstep-control or farstep-learn; from Python, no files)")});
  Add(table, "Episodes", Episodes());
  Add(table, "The system", SystemTable());
  Add(table, "Cost", Costs());
  Add(table, "Actions", Actions());
  Add(table, "Planner", Planning());
  Add(table, "Learning", Learning());
  Add(table, "Running", {Seed(), Threads(), Json(), Quiet()});
  RecordSettings(table);
  return table;
}

}  // namespace farstep::internal
