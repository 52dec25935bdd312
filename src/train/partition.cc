#include "train/partition.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "data/checks.h"
#include "data/repeats.h"
#include "evaluate/scores.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kDefaultHorizon = 50;
constexpr std::size_t kDefaultHistory = 20;
constexpr std::size_t kShortestFreeRun = 20;
constexpr double kTestShare = 0.15;
constexpr double kCalibrationShare = 0.1;
constexpr double kLargestCalibrationShare = 0.15;
constexpr double kWantedCalibrationWindows = 100;
// With fewer rows, the model needs them more than the bands do, which would be rough anyway.
constexpr std::size_t kLeastRowsToCalibrate = 1'500;
constexpr std::size_t kRowsForMoreFolds = 10'000;
// With fewer, too little would be left to train on.
constexpr std::size_t kLeastManoeuvres = 3;

void NoteCopies(const std::vector<std::string>& names, const char* original,
                std::vector<std::string>& notes) {
  if (names.empty()) return;
  notes.push_back(fmt::format("Left out, as an exact copy of {}: {}.", original, ListNames(names)));
}

}  // namespace

Partition MakePartition(const Dataset& data, const Dataset* test, const FitOptions& options) {
  Partition parts{.pool = WholeEpisodes(data)};
  NoteCopies(RemoveCopies(parts.pool), "another log", parts.notes);
  const Segments all = parts.pool;

  // The room for one window: a log, or a share of one that has to be cut into blocks.
  const std::size_t room = std::min(TypicalRows(all), std::max<std::size_t>(CountRows(all) / 8, 2));
  parts.horizon = options.horizon.value_or(std::clamp<std::size_t>(room / 2, 1, kDefaultHorizon));
  const std::size_t steps = parts.horizon == kAllSteps
                                ? std::clamp<std::size_t>(room / 2, 1, kShortestFreeRun)
                                : parts.horizon;
  if (options.init) {
    parts.history = std::max(options.history.value_or(0), options.init->history());
  } else if (options.model) {
    parts.history = options.history.value_or(0);
  } else {
    // The search's history is a limit, so it gives way to short logs.
    const std::size_t spare = room > steps ? room - steps - 1 : 0;
    parts.history = options.history ? std::min<std::size_t>(*options.history, spare)
                                    : std::min(kDefaultHistory, spare / 3);
  }
  RequireWindow(all, parts.history, steps);
  const SplitRule rule{parts.history + 1 + steps, steps};
  for (const std::string& note : NoteShortLogs(all, rule.least_rows)) parts.notes.push_back(note);

  const Random random(options.seed);
  const auto make_folds = [&](const Segments& pool) {
    return MakeFolds(pool, CountRows(pool) < kRowsForMoreFolds ? 5 : 8, rule, parts.history,
                     random.Fork(2));
  };
  // A part is set aside only if the rest can still be split for validation.
  const auto set_aside = [&](double share, std::uint64_t key) {
    Segments rest = parts.pool;
    Segments held = HoldOut(rest, share, rule, random.Fork(key));
    if (make_folds(rest).empty()) return Segments();
    parts.pool = rest;
    return held;
  };
  if (test != nullptr) {
    parts.test = WholeEpisodes(*test);
    NoteCopies(RemoveCopies(parts.test, all), "a training log or another test log", parts.notes);
    if (parts.test.empty()) {
      throw std::invalid_argument(
          "Every test log is also among the training logs. Give other logs as the test data, or "
          "none.");
    }
    RequireWindow(parts.test, parts.history, parts.horizon == kAllSteps ? 1 : steps);
  } else if (options.hold_out_test) {
    parts.test = set_aside(kTestShare, 0);
  }
  if (const std::size_t rows = CountRows(parts.pool); rows >= kLeastRowsToCalibrate) {
    const double wanted =
        kWantedCalibrationWindows * static_cast<double>(steps) / static_cast<double>(rows);
    parts.calibration =
        set_aside(std::clamp(wanted, kCalibrationShare, kLargestCalibrationShare), 1);
  }
  parts.folds = make_folds(parts.pool);
  if (parts.folds.empty()) {
    throw std::invalid_argument(fmt::format(
        "The logs have {} rows in {} episode(s), which is too few to train on one part and check a "
        "{}-step forecast on another. Lower the horizon, or record more.",
        CountRows(all), all.size(), steps));
  }
  const std::vector<std::size_t> groups = GroupRepeats(data.schema, parts.pool);
  const std::size_t manoeuvres = std::ranges::max(groups) + 1;
  // Among many logs, a few look alike by chance.
  if (!options.model && manoeuvres >= kLeastManoeuvres && 4 * manoeuvres <= 3 * groups.size()) {
    parts.folds = MakeFolds(parts.pool, std::min(manoeuvres, parts.folds.size()), rule,
                            parts.history, random.Fork(2), groups);
    parts.notes.push_back(
        fmt::format("The {} training logs repeat {} manoeuvres, so models were compared on a "
                    "manoeuvre that they "
                    "had not seen. Expect larger errors on new manoeuvres than on further repeats.",
                    groups.size(), manoeuvres));
  }
  return parts;
}

}  // namespace farstep::internal
