// The options of model predictive control. controller.h has the controller, and control_loop.h runs
// it on a system. docs/control.md gives the method.
#ifndef FARSTEP_CONTROL_H_
#define FARSTEP_CONTROL_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/model.h"
#include "farstep/settings.h"

namespace farstep {

enum class Planner { kCem, kMppi };

constexpr auto Names(Planner /*tag*/) { return std::to_array<std::string_view>({"cem", "mppi"}); }

// Numbers by the name of a column.
using ByColumn = std::map<std::string, double>;

struct ControllerOptions {
  // Each step costs weight * (column - target)^2, for the states, actions and outputs that either
  // names. A weight is 1 by default, and a target 0.
  ByColumn target;
  ByColumn weight;
  std::string reward;  // An output of the model, to be maximised.

  ByColumn action_low;  // By default, the range of the training data.
  ByColumn action_high;
  ByColumn action_rate;  // The largest change from one step to the next.
  ByColumn fallback;     // The action when planning fails. By default, the nearest to 0 in bounds.

  Planner planner = Planner::kCem;
  // How far to plan, in steps or in seconds. By default, the model's horizon up to 50 steps.
  std::optional<int> horizon;
  std::optional<double> horizon_seconds;
  std::optional<int> knots;       // Actions are linear between this many points.
  std::optional<int> samples;     // Plans tried in an iteration, rounded up to a multiple of 16.
  std::optional<int> iterations;  // In a control step.
  std::optional<int> elites;      // CEM moves to the mean of this many plans.
  std::optional<double> temperature;  // Of MPPI, as a share of the spread of the costs.
  std::optional<double> exploration;  // The widest noise on a plan, as a share of half the bounds.

  // A plan's cost is the mean over this many forecasts, each by one member of the model.
  std::optional<int> particles;
  Propagation propagation = Propagation::kExpectation;
  // How much a plan pays for leaving the training data, and for its particles' disagreement.
  std::optional<double> caution;
  Precision precision = Precision::kFloat32;

  std::optional<double> deadline;  // Seconds for a control step. Results then depend on timing.
  int delay = 0;                   // Steps from a command to its effect.
  std::uint64_t seed = 0;
  int threads = 1;  // 0 uses every core. The result does not depend on it.
};

struct LearnOptions {
  int random_episodes = 5;
  int learn_episodes = 45;            // The most under the controller, each followed by a refit.
  std::optional<double> stop_return;  // Ends the learning once three in a row return this much.
  std::optional<int> members;
  std::optional<std::vector<int>> hidden;  // Layer widths.
  std::optional<int> history;              // Past rows that the filter is trained on.
  std::optional<int> updates;              // Of each member, in a refit.
};

struct ControlOptions {
  ControllerOptions controller;
  std::string system;
  std::string reference;     // A log whose columns are targets, a row for each step.
  int episodes = 10;         // That are scored.
  std::optional<int> steps;  // The most in an episode. By default, the system's own number.
  bool learn = false;
  LearnOptions learning;
  // The text of the options that shape the learning, by name. A checkpoint resumes only under the
  // same ones.
  std::map<std::string, std::string> settings;
};

}  // namespace farstep

#endif  // FARSTEP_CONTROL_H_
