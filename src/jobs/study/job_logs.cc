#include "jobs/study/job_logs.h"

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "base/random.h"
#include "data/checks.h"
#include "data/split.h"
#include "farstep/policy_training.h"
#include "jobs/study/agent_settings.h"
#include "jobs/study/context.h"
#include "rl/plan.h"

namespace farstep::internal {
namespace {

constexpr double kTestShareOfLogs = 0.2;
constexpr std::size_t kMostExampleStates = 6;
constexpr std::uint64_t kNoiseStream = 10;
constexpr std::uint64_t kSplitStream = 20;

// The episodes of an agent's training, or those of its last policy.
enum class AgentLogs : std::uint8_t { kReplay, kPolicy };
constexpr auto Names(AgentLogs /*tag*/) {
  return std::to_array<std::string_view>({"replay", "policy"});
}

struct Source {
  Source(const Settings& given, const JobContext& context)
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
      throw std::invalid_argument(
          "The episodes of a replay have one length. Leave out test_steps.");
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

  // The training data are those of `farstep simulate` with the same settings.
  [[nodiscard]] SimulateOptions Logging(Role role) const {
    SimulateOptions options = simulating.simulate;
    if (role == Role::kTraining) return options;
    options.seed = Random(options.seed).Fork(static_cast<std::uint64_t>(role)).Bits();
    options.episodes =
        role == Role::kTest ? test_episodes.value_or(options.episodes) : validation_episodes;
    if (test_steps) options.steps = test_steps;
    return options;
  }

  [[nodiscard]] std::string SystemKey() const {
    Settings kept = Only(settings, SettingNames({Command::kSimulate}, {"system"}));
    for (const char* name : {"episodes", "steps", "seed"}) kept.erase(name);
    return SettingsText(kept);
  }

  [[nodiscard]] std::string AgentKey() const {
    return fmt::format("{} {} {}", SystemKey(), simulating.simulate.steps.value_or(0),
                       SettingsText(Only(settings, AgentSettings("agent_"))));
  }

  [[nodiscard]] TrainPolicyOptions Learning() const {
    TrainPolicyOptions options = ReadAgent("agent_", settings);
    options.episode_steps = simulating.simulate.steps;
    return options;
  }

  const Settings& settings;
  Options loading;
  Options simulating;
  std::string system;
  std::optional<int> episodes;
  std::optional<int> test_episodes;
  int validation_episodes = 0;
  std::optional<int> test_steps;
  double added_noise = 0;
  std::optional<AgentLogs> agent;
};

struct SystemFacts {
  bool in_python = false;
  bool controlled = false;
  int steps = 0;
};

SystemFacts Facts(const Source& source, JobContext& context) {
  return *context.Shared("system " + source.SystemKey(), [&] {
    SystemFacts facts;
    const GymFactory gym = [&](const std::string& id, const SystemOptions& options) {
      facts.in_python = true;
      return context.extensions().gym(id, options);
    };
    context.OnCallingThread([&] {
      const auto system = MakeSystem(source.system, source.simulating.system,
                                     context.extensions().gym ? gym : GymFactory());
      facts.controlled = static_cast<bool>(system->OwnController(0));
      facts.steps = (system->info().built_in ? system->info() : SystemInfo()).episode_steps;
    });
    return facts;
  });
}

void UseSystem(const Source& source, JobContext& context, const std::function<void(System&)>& use,
               const SystemOptions& more_noise = {}) {
  const auto work = [&] {
    use(*AddSensors(MakeSystem(source.system, source.simulating.system, context.extensions().gym),
                    more_noise));
  };
  Facts(source, context).in_python ? context.OnCallingThread(work) : work();
}

std::shared_ptr<const PolicyResult> Trained(const Source& source, JobContext& context) {
  return context.Shared("agent " + source.AgentKey(), [&] {
    TrainPolicyOptions options = source.Learning();
    options.replay = std::numeric_limits<int>::max();
    if (!options.stop_return) options.evaluation_episodes = 0;
    RunInJob(options, context);
    std::optional<PolicyResult> result;
    UseSystem(source, context, [&](System& system) { result = TrainPolicy(system, options); });
    return std::move(result.value());
  });
}

// Episodes evenly spaced through the agent's training are dealt at random to the roles.
Dataset FromReplay(const Source& source, Role role, JobContext& context) {
  const auto trained = Trained(source, context);
  const std::vector<Episode>& all = trained->replay.episodes;
  std::vector<Role> roles;
  for (const Role each : {Role::kTraining, Role::kValidation, Role::kTest}) {
    roles.insert(roles.end(), source.Logging(each).episodes, each);
  }
  if (all.size() < roles.size()) {
    throw std::invalid_argument(
        fmt::format("The agent's training has {} episodes, and {} are needed. Raise agent_steps.",
                    all.size(), roles.size()));
  }
  Random(source.loading.fit.seed).Fork(kSplitStream).Shuffle(roles);
  Dataset data{.schema = trained->replay.schema};
  for (std::size_t k = 0; k < roles.size(); ++k) {
    if (roles[k] == role) data.episodes.push_back(all[(k + 1) * all.size() / roles.size() - 1]);
  }
  return data;
}

std::shared_ptr<const Dataset> Simulated(const Source& source, Role role, JobContext& context) {
  SimulateOptions options = source.Logging(role);
  options.progress = [&](double /*fraction*/) { context.ThrowIfStopped(); };
  const std::string key = fmt::format(
      "simulated {} {} {} {}", options.seed, options.episodes, options.steps.value_or(0),
      source.agent ? "by agent " + source.AgentKey() : source.SystemKey());
  return context.Shared(key, [&] {
    Dataset data;
    if (options.episodes == 0) return data;
    const auto trained = source.agent ? Trained(source, context) : nullptr;
    UseSystem(source, context, [&](System& system) {
      if (trained) options.policy = trained->policy.Drive(system.info(), options.seed);
      data = Simulate(system, options);
    });
    return data;
  });
}

// Pieces of `steps` steps, and of nothing shorter; or without `steps`, the segments as they are.
Segments Cut(const Segments& segments, std::optional<int> steps) {
  if (!steps) return segments;
  Segments pieces;
  const std::size_t rows = *steps + 1;
  for (const Segment& segment : segments) {
    for (std::size_t row = 0; row + rows <= segment.rows; row += rows) {
      pieces.push_back(segment.Part(row, row + rows));
    }
  }
  if (!pieces.empty()) return pieces;
  throw std::invalid_argument(fmt::format("No log is {} steps long. Lower steps.", *steps));
}

Dataset Copy(const Schema& schema, const Segments& segments) {
  Dataset data{.schema = schema};
  for (const Segment& segment : segments) {
    Episode& episode = data.episodes.emplace_back();
    episode.name = segment.Name();
    episode.rows = segment.rows;
    episode.states.assign(segment.states(0), segment.states(segment.rows));
    episode.actions.assign(segment.actions(0), segment.actions(segment.rows));
    episode.outputs.assign(segment.outputs(0), segment.outputs(segment.rows));
  }
  return data;
}

// The logs, and then the test logs.
std::shared_ptr<const std::array<Dataset, 2>> Loaded(const Source& source, JobContext& context) {
  const Settings key =
      Only(source.settings, SettingNames({Command::kLoad}, {"data", "test", kInputsKey}));
  return context.Shared("loaded " + SettingsText(key), [&] {
    const Options& options = source.loading;
    std::array<Dataset, 2> logs;
    context.OnCallingThread([&] {
      logs[0] = Load(options.data, options.load);
      if (!options.test.empty()) logs[1] = LoadMatching(options.test, logs[0].schema, options.load);
    });
    return logs;
  });
}

// Whole logs go to one role, unless there are too few and `steps` cuts them into pieces.
Dataset FromFiles(const Source& source, Role role, JobContext& context) {
  const auto logs = Loaded(source, context);
  const std::optional<int> steps = source.simulating.simulate.steps;
  Segments pool = WholeEpisodes(logs->front());
  RemoveCopies(pool);
  std::erase_if(pool,
                [&](const Segment& log) { return log.rows <= std::size_t(steps.value_or(1)); });
  if (pool.empty()) {
    throw std::invalid_argument(
        fmt::format("No log is {} steps long. Lower steps.", steps.value_or(1)));
  }
  Segments test = WholeEpisodes(logs->back());
  RemoveCopies(test, pool);
  const auto test_count = [&]() -> std::size_t {
    if (!source.loading.test.empty()) return 0;
    return source.test_episodes.value_or(std::ceil(kTestShareOfLogs * pool.size()));
  };
  if (pool.size() <= test_count() + source.validation_episodes) pool = Cut(pool, steps);
  const std::size_t tested = test_count();
  const std::size_t held = tested + source.validation_episodes;
  if (pool.size() <= held || (tested == 0 && test.empty())) {
    throw std::invalid_argument(fmt::format(
        "The logs have {} distinct episode(s), which is too few to train on some and test on "
        "others. Give other logs as test, or cut these into pieces with steps.",
        pool.size()));
  }
  Random(source.loading.fit.seed).Fork(kSplitStream).Shuffle(pool);
  if (tested > 0) test.assign(pool.begin(), pool.begin() + tested);
  const Schema& schema = logs->front().schema;
  const std::optional<int> test_steps = source.test_steps ? source.test_steps : steps;
  if (role == Role::kTest) return Copy(schema, Cut(test, test_steps));
  if (role == Role::kValidation) {
    if (held == tested) return {};
    return Copy(schema, Cut({pool.begin() + tested, pool.begin() + held}, test_steps));
  }
  pool.erase(pool.begin(), pool.begin() + held);
  if (source.episodes && std::cmp_less(*source.episodes, pool.size()))
    pool.resize(*source.episodes);
  return Copy(schema, Cut(pool, steps));
}

Dataset WithoutNoise(const Source& source, Role role, JobContext& context) {
  if (source.system.empty()) return FromFiles(source, role, context);
  return source.agent == AgentLogs::kReplay ? FromReplay(source, role, context)
                                            : *Simulated(source, role, context);
}

SystemOptions AddedNoise(const Source& source, JobContext& context) {
  SystemOptions noise;
  if (source.added_noise == 0) return noise;
  noise.sensor_noise_share = {source.added_noise};
  noise.sensor_range = StateRanges(WithoutNoise(source, Role::kTraining, context));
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
  const Source source(settings, context);
  if (source.agent) {
    context.Shared("checked " + source.AgentKey(), [&] {
      UseSystem(source, context, [&](System& system) {
        const SystemInfo& info = system.info();
        static_cast<void>(PolicyPlan(source.Learning(), info.schema, &info, nullptr));
      });
      return true;
    });
  }
  if (!source.system.empty()) {
    const SimulateOptions options = source.Logging(role);
    const int steps = options.steps.value_or(Facts(source, context).steps);
    return options.episodes == 0 ? 0 : steps;
  }
  const std::string key = SettingsText(Only(settings, LogSettings()));
  return *context.Shared(fmt::format("longest {} {}", static_cast<int>(role), key), [&] {
    const Dataset data = FromFiles(source, role, context);
    return data.episodes.empty() ? 0 : LongestRows(WholeEpisodes(data)) - 1;
  });
}

JobLogs MakeLogs(const Settings& settings, Role role, JobContext& context, bool reward) {
  const Source source(settings, context);
  JobLogs logs;
  logs.data = WithoutNoise(source, role, context);
  if (!reward && !source.system.empty()) {
    logs.data.schema.output.clear();
    for (Episode& episode : logs.data.episodes) episode.outputs.clear();
  }
  if (source.added_noise == 0 || logs.data.episodes.empty()) return logs;
  logs.clean = logs.data;
  const std::uint64_t stream = kNoiseStream + static_cast<std::uint64_t>(role);
  AddSensorNoise(logs.data, AddedNoise(source, context),
                 Random(source.loading.fit.seed).Fork(stream).Bits());
  return logs;
}

void UseNoisySystem(const Settings& settings, JobContext& context,
                    const std::function<void(System&)>& use) {
  const Source source(settings, context);
  UseSystem(source, context, use, AddedNoise(source, context));
}

std::vector<Feedback> TestControllers(const Settings& settings, JobContext& context) {
  const Source source(settings, context);
  if (source.system.empty() || source.agent || !Facts(source, context).controlled) return {};
  const auto test = Simulated(source, Role::kTest, context);
  std::vector<Feedback> controllers;
  UseSystem(source, context, [&](System& system) {
    controllers = RebuildControllers(system, source.Logging(Role::kTest), *test);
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
