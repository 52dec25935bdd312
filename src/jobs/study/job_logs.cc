#include "jobs/study/job_logs.h"

#include <fmt/core.h>

#include <utility>

#include "data/windows.h"
#include "jobs/study/agent_settings.h"
#include "jobs/study/context.h"
#include "jobs/study/file_logs.h"
#include "jobs/study/system_logs.h"
#include "rl/plan.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostExampleStates = 6;
constexpr std::uint64_t kNoiseStream = 10;

Dataset WithoutNoise(const LogOrigin& origin, Role role, JobContext& context) {
  if (origin.system.empty()) return FromFiles(origin, role, context);
  return origin.agent == AgentLogs::kReplay ? FromReplay(origin, role, context)
                                            : *Simulated(origin, role, context);
}

SystemOptions AddedNoise(const LogOrigin& origin, JobContext& context) {
  SystemOptions noise;
  if (origin.added_noise == 0) return noise;
  noise.sensor_noise_share = {origin.added_noise};
  noise.sensor_range = StateRanges(WithoutNoise(origin, Role::kTraining, context));
  return noise;
}

}  // namespace

Values LogSettings() {
  Values own = AgentSettings("agent_");
  own.insert(own.begin(), {"system", "data", "test", "test_episodes", "validation_episodes",
                           "test_steps", "added_noise", "agent"});
  return SettingNames({Command::kLoad, Command::kSimulate}, own);
}

std::size_t CheckLogs(const Settings& settings, Role role, JobContext& context) {
  const LogOrigin origin(settings, context);
  if (origin.agent) {
    context.Shared("checked " + origin.AgentKey(), [&] {
      UseSystem(origin, context, [&](System& system) {
        const SystemInfo& info = system.info();
        static_cast<void>(PolicyPlan(origin.Learning(), info.schema, &info, nullptr));
      });
      return true;
    });
  }
  if (!origin.system.empty()) {
    const SimulateOptions options = origin.Logging(role);
    const int steps = options.steps.value_or(Facts(origin, context).steps);
    return options.episodes == 0 ? 0 : steps;
  }
  const std::string key = SettingsText(Only(settings, LogSettings()));
  return *context.Shared(fmt::format("longest {} {}", static_cast<int>(role), key), [&] {
    const Dataset data = FromFiles(origin, role, context);
    return data.episodes.empty() ? 0 : LongestRows(WholeEpisodes(data)) - 1;
  });
}

JobLogs MakeLogs(const Settings& settings, Role role, JobContext& context, bool reward) {
  const LogOrigin origin(settings, context);
  JobLogs logs;
  logs.data = WithoutNoise(origin, role, context);
  if (!reward && !origin.system.empty()) {
    logs.data.schema.output.clear();
    for (Episode& episode : logs.data.episodes) episode.outputs.clear();
  }
  if (origin.added_noise == 0 || logs.data.episodes.empty()) return logs;
  logs.clean = logs.data;
  const std::uint64_t stream = kNoiseStream + static_cast<std::uint64_t>(role);
  AddSensorNoise(logs.data, AddedNoise(origin, context),
                 Random(origin.loading.fit.seed).Fork(stream).Bits());
  return logs;
}

void UseNoisySystem(const Settings& settings, JobContext& context,
                    const std::function<void(System&)>& use) {
  const LogOrigin origin(settings, context);
  UseSystem(origin, context, use, AddedNoise(origin, context));
}

std::vector<Feedback> TestControllers(const Settings& settings, JobContext& context) {
  const LogOrigin origin(settings, context);
  if (origin.system.empty() || origin.agent || !Facts(origin, context).controlled) return {};
  const auto test = Simulated(origin, Role::kTest, context);
  std::vector<Feedback> controllers;
  UseSystem(origin, context, [&](System& system) {
    controllers = RebuildControllers(system, origin.Logging(Role::kTest), *test);
  });
  return controllers;
}

void AddRows(const std::string& name, const Schema& schema, const std::vector<double>& states,
             Metrics& metrics) {
  const std::size_t width = schema.state.size();
  for (std::size_t c = 0; c < std::min(width, kMostExampleStates); ++c) {
    std::vector<double> column;
    for (std::size_t i = c; i < states.size(); i += width) column.push_back(states[i]);
    metrics.push_back(Curve(name, std::move(column), 0, schema.state[c]));
  }
}

}  // namespace farstep::internal
