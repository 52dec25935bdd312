#include "jobs/study/system_logs.h"

#include <fmt/core.h>

#include <limits>
#include <stdexcept>
#include <utility>

#include "farstep/policy_training.h"
#include "jobs/study/agent_settings.h"
#include "jobs/study/context.h"

namespace farstep::internal {
namespace {

std::shared_ptr<const PolicyResult> Trained(const LogOrigin& origin, JobContext& context) {
  return context.Shared("agent " + origin.AgentKey(), [&] {
    TrainPolicyOptions options = origin.Learning();
    options.replay = std::numeric_limits<int>::max();
    if (!options.stop_return) options.evaluation_episodes = 0;
    RunInJob(options, context);
    std::optional<PolicyResult> result;
    UseSystem(origin, context, [&](System& system) { result = TrainPolicy(system, options); });
    return std::move(result.value());
  });
}

}  // namespace

SystemFacts Facts(const LogOrigin& origin, JobContext& context) {
  return *context.Shared("system " + origin.SystemKey(), [&] {
    SystemFacts facts;
    const GymFactory gym = [&](const std::string& id, const SystemOptions& options) {
      facts.in_python = true;
      return context.extensions().gym(id, options);
    };
    context.OnCallingThread([&] {
      const auto system = MakeSystem(origin.system, origin.simulating.system,
                                     context.extensions().gym ? gym : GymFactory());
      facts.controlled = static_cast<bool>(system->OwnController(0));
      facts.steps = (system->info().built_in ? system->info() : SystemInfo()).episode_steps;
    });
    return facts;
  });
}

void UseSystem(const LogOrigin& origin, JobContext& context,
               const std::function<void(System&)>& use, const SystemOptions& more_noise) {
  const auto work = [&] {
    use(*AddSensors(MakeSystem(origin.system, origin.simulating.system, context.extensions().gym),
                    more_noise));
  };
  Facts(origin, context).in_python ? context.OnCallingThread(work) : work();
}

Dataset FromReplay(const LogOrigin& origin, Role role, JobContext& context) {
  const auto trained = Trained(origin, context);
  const std::vector<Episode>& all = trained->replay.episodes;
  std::vector<Role> roles;
  for (const Role each : {Role::kTraining, Role::kValidation, Role::kTest}) {
    roles.insert(roles.end(), origin.Logging(each).episodes, each);
  }
  if (all.size() < roles.size()) {
    throw std::invalid_argument(
        fmt::format("The agent's training has {} episodes, and {} are needed. Raise agent_steps.",
                    all.size(), roles.size()));
  }
  origin.SplitDraws().Shuffle(roles);
  Dataset data{.schema = trained->replay.schema};
  for (std::size_t k = 0; k < roles.size(); ++k) {
    if (roles[k] == role) data.episodes.push_back(all[(k + 1) * all.size() / roles.size() - 1]);
  }
  return data;
}

std::shared_ptr<const Dataset> Simulated(const LogOrigin& origin, Role role, JobContext& context) {
  SimulateOptions options = origin.Logging(role);
  options.progress = [&](double /*fraction*/) { context.ThrowIfStopped(); };
  const std::string key = fmt::format(
      "simulated {} {} {} {}", options.seed, options.episodes, options.steps.value_or(0),
      origin.agent ? "by agent " + origin.AgentKey() : origin.SystemKey());
  return context.Shared(key, [&] {
    Dataset data;
    if (options.episodes == 0) return data;
    const auto trained = origin.agent ? Trained(origin, context) : nullptr;
    UseSystem(origin, context, [&](System& system) {
      if (trained) options.policy = trained->policy.Drive(system.info(), options.seed);
      data = Simulate(system, options);
    });
    return data;
  });
}

}  // namespace farstep::internal
