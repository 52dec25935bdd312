// Running the controller on a system, and learning the model while doing so.
#ifndef FARSTEP_CONTROL_LOOP_H_
#define FARSTEP_CONTROL_LOOP_H_

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "farstep/controller.h"
#include "farstep/fit.h"

namespace farstep {

struct Options;

// Targets and disturbances by column, a value for each row of an episode. The last is held.
using Reference = std::map<std::string, std::vector<double>>;

struct ControlInputs {
  // Without one, and unless it learns one, the controller plans with the true equations.
  std::optional<Model> model;
  Reference reference;
  CostFunction cost;
  // Learning saves its state here after each episode, and goes on from what it finds.
  std::filesystem::path checkpoint;
  // Called on the calling thread, at each step and during refits. It may throw to stop the work.
  std::function<void(const Progress&)> progress;
};

// The episodes behind a learned model, the random ones first.
struct Learning {
  Dataset logs;
  std::size_t random_episodes = 0;
  std::size_t resumed_episodes = 0;  // That came from the checkpoint.
  bool reached_stop_return = false;
};

// Of the scored episodes, on the real system.
struct ControlResult {
  std::string system;
  std::optional<Model> model;
  ControllerOptions controller;  // With its defaults filled in.
  Reference reference;
  Dataset logs;
  // The RMS distance of each true state from its target, in its units; for a quaternion, radians.
  ByColumn errors;
  std::vector<double> latencies;  // The seconds that each control step took.
  // Counts of control steps. Without a deadline, one is missed if it takes longer than a row.
  std::size_t missed_deadlines = 0;
  std::size_t cut_short = 0;
  std::size_t fallbacks = 0;
  std::map<std::string, std::size_t> outside;  // By a column in which the plan left the data.
  std::optional<Learning> learning;
  double seconds = 0;
};

// The sum of each episode's rewards. Empty if the logs have none.
[[nodiscard]] std::vector<double> Returns(const Dataset& logs);

// With no target, weight, reward or cost function, it maximises the system's return: by the true
// reward where that is known, and otherwise by the model's output "reward". Bad options throw
// std::invalid_argument before the first episode. `options.system` and `.reference` are not read.
[[nodiscard]] ControlResult Control(System& system, const ControlOptions& options,
                                    const ControlInputs& inputs = {});

// The rest needs farstep::farstep, and not only farstep::control.

// The whole command: reads the reference, and keeps the checkpoint and the results in `out`.
[[nodiscard]] ControlResult ControlAndSave(System& system, const Options& options,
                                           ControlInputs inputs);

[[nodiscard]] std::string ControlText(const ControlResult& result);
[[nodiscard]] std::string ControlJson(const ControlResult& result);
[[nodiscard]] std::string ControlHtml(const ControlResult& result);

}  // namespace farstep

#endif  // FARSTEP_CONTROL_LOOP_H_
