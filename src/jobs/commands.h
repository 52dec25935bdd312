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
  std::string name;  // Of a system or a study.
  Arguments arguments;
  std::string config;
  Extensions extensions;
};

inline Options ParseOptions(Command command, const Invocation& call) {
  return farstep::ParseOptions(command, call.arguments, call.extensions);
}
using farstep::ParseOptions;

Status RunFit(const Invocation& call, Console& console);
Status RunPredict(const Invocation& call, Console& console);
Status RunEvaluate(const Invocation& call, Console& console);
Status RunInspect(const Invocation& call, Console& console);
Status RunExport(const Invocation& call, Console& console);
Status RunLinearize(const Invocation& call, Console& console);
Status RunSimulate(const Invocation& call, Console& console);
Status RunStudy(const Invocation& call, Console& console);
Status RunControl(const Invocation& call, Console& console);
Status RunTrainPolicy(const Invocation& call, Console& console);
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
    {Command::kFit, "fit", RunFit, "DATA...",
     "Learn a dynamics model from logs, and say how far ahead to trust it",
     "logs/ --state x,vx --action 'motor*' --horizon 50 --out run"},
    {Command::kPredict, "predict", RunPredict, "MODEL DATA...",
     "Forecast each episode from one of its rows, as CSV",
     "run/model.farstep new.csv --start 20 --horizon 50 --out forecast.csv"},
    {Command::kEvaluate, "evaluate", RunEvaluate, "MODEL... --data DATA...",
     "Score and compare saved models on other logs",
     "old/model.farstep new/model.farstep --data today/"},
    {Command::kInspect, "inspect", RunInspect, "DATA...",
     "Audit logs, and rank what will limit prediction", "logs/ --state x,vx --action 'motor*'"},
    {Command::kExport, "export", RunExport, "MODEL --out DIR",
     "Write a model as C or ONNX, to run without farstep",
     "run/model.farstep --format c --name drone --out firmware/"},
    {Command::kLinearize, "linearize", RunLinearize, "MODEL",
     "Give the matrices A, B, C and D at an operating point",
     "run/model.farstep --at angle=3.14,rate=0,torque=0 --out upright.json"},
    {Command::kSimulate, "simulate", RunSimulate, "SYSTEM",
     "Log a built-in system, or a Gymnasium environment gym:ID",
     "gym:HalfCheetah-v5 --episodes 50 --steps 1000 --out cheetah.csv"},
    {Command::kStudy, "study", RunStudy, "[STUDY]",
     "Run a sweep from a TOML file, or a built-in one such as a figure of either paper",
     "paper1 --quick --out paper1"},
    {Command::kControl, "control", RunControl, "[MODEL] --system SYSTEM",
     "Control a system by planning with a model, or learn the model while controlling",
     "--learn --system swingup --out swingup"},
    {Command::kTrainPolicy, "train-policy", RunTrainPolicy, "[DATA...]",
     "Learn a policy by SAC or MBPO on a system, or offline from logs",
     "--system pendulum --steps 10000 --out policy"},
    {Command::kDemo, "demo", RunDemo, "", "Simulate a noisy pendulum and fit a model to its logs",
     "--out demo"},
});

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_COMMANDS_H_
