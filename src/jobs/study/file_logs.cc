#include "jobs/study/file_logs.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <utility>

#include "data/split.h"
#include "jobs/study/context.h"

namespace farstep::internal {
namespace {

constexpr double kTestShareOfLogs = 0.2;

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
std::shared_ptr<const std::array<Dataset, 2>> Loaded(const LogOrigin& origin, JobContext& context) {
  const Settings key =
      Only(origin.settings, SettingNames({Command::kLoad}, {"data", "test", kInputsKey}));
  return context.Shared("loaded " + SettingsText(key), [&] {
    const Options& options = origin.loading;
    std::array<Dataset, 2> logs;
    context.OnCallingThread([&] {
      logs[0] = Load(options.data, options.load);
      if (!options.test.empty()) logs[1] = LoadMatching(options.test, logs[0].schema, options.load);
    });
    return logs;
  });
}

}  // namespace

Dataset FromFiles(const LogOrigin& origin, Role role, JobContext& context) {
  const auto logs = Loaded(origin, context);
  const std::optional<int> steps = origin.simulating.simulate.steps;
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
    if (!origin.loading.test.empty()) return 0;
    return origin.test_episodes.value_or(std::ceil(kTestShareOfLogs * pool.size()));
  };
  if (pool.size() <= test_count() + origin.validation_episodes) pool = Cut(pool, steps);
  const std::size_t tested = test_count();
  const std::size_t held = tested + origin.validation_episodes;
  if (pool.size() <= held || (tested == 0 && test.empty())) {
    throw std::invalid_argument(fmt::format(
        "The logs have {} distinct episode(s), which is too few to train on some and test on "
        "others. Give other logs as test, or cut these into pieces with steps.",
        pool.size()));
  }
  origin.SplitDraws().Shuffle(pool);
  if (tested > 0) test.assign(pool.begin(), pool.begin() + tested);
  const Schema& schema = logs->front().schema;
  const std::optional<int> test_steps = origin.test_steps ? origin.test_steps : steps;
  if (role == Role::kTest) return Copy(schema, Cut(test, test_steps));
  if (role == Role::kValidation) {
    if (held == tested) return {};
    return Copy(schema, Cut({pool.begin() + tested, pool.begin() + held}, test_steps));
  }
  pool.erase(pool.begin(), pool.begin() + held);
  if (origin.episodes && std::cmp_less(*origin.episodes, pool.size()))
    pool.resize(*origin.episodes);
  return Copy(schema, Cut(pool, steps));
}

}  // namespace farstep::internal
