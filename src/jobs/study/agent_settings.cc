#include "jobs/study/agent_settings.h"

#include <stdexcept>

namespace farstep::internal {

Values AgentSettings(const std::string& prefix) {
  static const Values names = [] {
    const std::vector<Option> options = OptionsOf(Command::kTrainPolicy);
    Values found = {"algorithm", "steps", "stop_return", "evaluate_every", "seed"};
    // The whole group of each.
    for (const char* member : {"hidden", "rollouts", "members"}) {
      const std::string& group = std::ranges::find(options, member, &Option::name)->group;
      for (const Option& option : options) {
        const bool of_fit = option.name == "model" || option.name == "effort";
        if (option.group == group && !of_fit) found.push_back(option.name);
      }
    }
    return found;
  }();
  Values prefixed = names;
  for (std::string& name : prefixed) name.insert(0, prefix);
  return prefixed;
}

TrainPolicyOptions ReadAgent(const std::string& prefix, const Settings& settings) {
  Settings own;
  for (const auto& [name, values] : Only(settings, AgentSettings(prefix))) {
    own[name.substr(prefix.size())] = values;
  }
  try {
    Options options = ParseSettings(Command::kTrainPolicy, own);
    options.train_policy.seed = options.fit.seed;
    return options.train_policy;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(prefix + error.what());
  }
}

void ShrinkAgent(const std::string& prefix, Settings& settings) {
  settings[prefix + "hidden"] = {"8"};
  settings[prefix + "batch_size"] = {"16"};
  settings.erase(prefix + "stop_return");
  Cap(settings, prefix + "steps", 1100);
  for (const auto& [name, most] :
       {std::pair("rollouts", 16), {"warm_up_steps", 1000}, {"refit_updates", 1}}) {
    if (settings.contains(prefix + name)) Cap(settings, prefix + name, most);
  }
}

void RunInJob(TrainPolicyOptions& options, JobContext& context) {
  options.threads = context.threads();
  options.progress = [&context](const Progress& /*progress*/) {
    context.ThrowIfStopped();
    return true;
  };
}

}  // namespace farstep::internal
