// The commands of the command line.
#ifndef FARSTEP_JOBS_COMMANDS_H_
#define FARSTEP_JOBS_COMMANDS_H_

#include <array>
#include <string>
#include <vector>

#include "farstep/options.h"
#include "jobs/console.h"

namespace farstep::internal {

enum class Status { kDone = 0, kFailed = 1, kMisused = 2, kInterrupted = 130 };

struct Invocation {
  std::vector<std::string> models;
  Arguments arguments;
  std::string config;
};

Status RunFit(const Invocation& call, Console& console);
Status RunPredict(const Invocation& call, Console& console);
Status RunEvaluate(const Invocation& call, Console& console);
Status RunDemo(const Invocation& call, Console& console);

struct CommandEntry {
  Command command;
  const char* name;
  Status (*run)(const Invocation&, Console&);
  const char* usage;
  const char* summary;
  const char* example;
};

inline constexpr auto kCommands = std::to_array<CommandEntry>({
    {Command::kFit, "fit", RunFit, "DATA... --out DIR",
     "Learn a dynamics model from logs, and say how far ahead to trust it",
     "logs/ --state x,vx --action 'motor*' --horizon 50 --out run"},
    {Command::kPredict, "predict", RunPredict, "MODEL DATA...",
     "Forecast each episode from one of its rows, as CSV",
     "run/model.farstep new.csv --start 20 --horizon 50 --out forecast.csv"},
    {Command::kEvaluate, "evaluate", RunEvaluate, "MODEL... --data DATA...",
     "Score and compare saved models on other logs",
     "old/model.farstep new/model.farstep --data today/"},
    {Command::kDemo, "demo", RunDemo, "", "Simulate a noisy pendulum and fit a model to its logs",
     "--out demo"},
});

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_COMMANDS_H_
