#include "jobs/study/log_origin.h"

#include <fmt/core.h>

#include <stdexcept>

#include "jobs/study/agent_settings.h"
#include "jobs/study/context.h"

namespace farstep::internal {

LogOrigin::LogOrigin(const Settings& given, const JobContext& context)
    : settings(given),
      loading(ParseSettings(Command::kFit, given, context.extensions())),
      simulating(ParseSettings(Command::kSimulate, given)) {
  ReadSetting(given, "system", system);
  ReadSetting(given, "episodes", episodes);
  ReadSetting(given, "test_episodes", test_episodes);
  ReadSetting(given, "validation_episodes", validation_episodes);
  ReadSetting(given, "test_steps", test_steps);
  ReadSetting(given, "added_noise", added_noise);
  ReadSetting(given, "agent", agent);
  if (agent ? system.empty() : !Only(given, AgentSettings("agent_")).empty()) {
    throw std::invalid_argument("Settings that start with agent need both agent and system.");
  }
  if (agent == AgentLogs::kReplay && test_steps) {
    throw std::invalid_argument("The episodes of a replay have one length. Leave out test_steps.");
  }
  if (system.empty() == loading.data.empty()) {
    throw std::invalid_argument("Give either system, or data with the paths of logs.");
  }
  if (episodes == 0 || test_episodes == 0 || test_steps == 0 || simulating.simulate.steps == 0) {
    throw std::invalid_argument("Numbers of episodes and of steps must be 1 or more.");
  }
  const Values of_logs = SettingNames({Command::kLoad}, {"test"});
  Values of_systems = SettingNames({Command::kSimulate}, {});
  std::erase_if(of_systems, [](const auto& name) {
    return name == "episodes" || name == "steps" || name == "seed";
  });
  if (const auto unused = Only(given, system.empty() ? of_systems : of_logs); !unused.empty()) {
    throw std::invalid_argument(fmt::format("{} applies only with {}. Leave it out.",
                                            unused.begin()->first,
                                            system.empty() ? "system" : "data"));
  }
}

SimulateOptions LogOrigin::Logging(Role role) const {
  SimulateOptions options = simulating.simulate;
  if (role == Role::kTraining) return options;
  options.seed = Random(options.seed).Fork(static_cast<std::uint64_t>(role)).Bits();
  options.episodes =
      role == Role::kTest ? test_episodes.value_or(options.episodes) : validation_episodes;
  if (test_steps) options.steps = test_steps;
  return options;
}

std::string LogOrigin::SystemKey() const {
  Settings kept = Only(settings, SettingNames({Command::kSimulate}, {"system"}));
  for (const char* name : {"episodes", "steps", "seed"}) kept.erase(name);
  return SettingsText(kept);
}

std::string LogOrigin::AgentKey() const {
  return fmt::format("{} {} {}", SystemKey(), simulating.simulate.steps.value_or(0),
                     SettingsText(Only(settings, AgentSettings("agent_"))));
}

TrainPolicyOptions LogOrigin::Learning() const {
  TrainPolicyOptions options = ReadAgent("agent_", settings);
  options.episode_steps = simulating.simulate.steps;
  return options;
}

}  // namespace farstep::internal
