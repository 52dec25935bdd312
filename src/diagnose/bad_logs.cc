#include "diagnose/bad_logs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "data/checks.h"
#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kLeastLogs = 4;
constexpr std::size_t kMostLogs = 2000;
constexpr std::size_t kWindowsInBatch = 256;
constexpr double kErrorOverTypical = 2.5;
// A lively log has larger errors than a calm one, so it must also be worse for its motion.
constexpr double kRelativeErrorOverTypical = 2;

// If more stand out, they are a harder regime of the same system.
constexpr std::size_t kLogsForBadLog = 6;

// Medians over a log's windows, so that a few hard ones do not condemn it.
struct LogError {
  const Segment* log;
  double error = 0;
  double relative = 0;  // To that of holding the last state.
};

double MedianError(const Dense& squares, std::size_t first, std::size_t count) {
  std::vector<double> means(count);
  for (std::size_t step = 0; step < squares.columns(); ++step) {
    for (std::size_t w = 0; w < count; ++w) means[w] += squares(first + w, step);
  }
  return std::sqrt(Quantile(means, 0.5) / static_cast<double>(squares.columns()));
}

void Measure(const Surrogate& surrogate, Reach reach, std::size_t windows_each,
             std::span<LogError> batch) {
  const Gauge& gauge = surrogate.gauge();
  std::vector<Window> windows;
  std::vector<std::size_t> starts = {0};
  for (const LogError& entry : batch) {
    std::ranges::copy(WindowIndex({*entry.log}, 1, reach.horizon).Spread(windows_each),
                      std::back_inserter(windows));
    starts.push_back(windows.size());
  }
  const Paths logged = LoggedPaths(gauge.schema(), windows, reach);
  const Dense errors = gauge.SquaredErrors(surrogate.Forecast(windows, reach), logged);
  const Dense motion =
      gauge.SquaredErrors(Paths(reach.horizon, StatesAt(gauge.schema(), windows, 0)), logged);
  for (std::size_t k = 0; k < batch.size(); ++k) {
    const std::size_t count = starts[k + 1] - starts[k];
    batch[k].error = MedianError(errors, starts[k], count);
    batch[k].relative =
        batch[k].error / std::max(MedianError(motion, starts[k], count), kNegligibleError);
  }
}

double Typical(const std::vector<LogError>& entries, double LogError::* field) {
  std::vector<double> values;
  values.reserve(entries.size());
  for (const LogError& entry : entries) values.push_back(entry.*field);
  return Quantile(values, 0.5);
}

}  // namespace

bool CheckBadLogs(const Surrogate& surrogate, Reach reach, Segments& logs, Findings& findings) {
  reach.past = 0;
  std::vector<LogError> entries;
  for (const Segment& log : logs) {
    // With less, one hard moment would be in every window.
    if (2 * log.rows > 3 * reach.horizon + 2) entries.push_back({&log});
  }
  if (entries.size() < kLeastLogs) return false;
  // Very many logs are each run for fewer steps.
  if (entries.size() > kMostLogs)
    reach.horizon = std::max<std::size_t>(reach.horizon * kMostLogs / entries.size(), 1);
  const std::size_t windows_each = std::clamp<std::size_t>(kWindowsInBatch / entries.size(), 5, 15);
  const std::size_t batch = kWindowsInBatch / windows_each;
  for (std::size_t first = 0; first < entries.size(); first += batch) {
    Measure(surrogate, reach, windows_each,
            std::span(entries).subspan(first, std::min(batch, entries.size() - first)));
  }
  const std::size_t most_bad = std::max<std::size_t>(entries.size() / kLogsForBadLog, 1);
  const double typical = Typical(entries, &LogError::error);
  const double typical_relative = Typical(entries, &LogError::relative);
  std::erase_if(entries, [&](const LogError& entry) {
    return entry.error < std::max(kErrorOverTypical * typical, kAlarmingError) ||
           entry.relative < kRelativeErrorOverTypical * typical_relative;
  });
  if (entries.empty()) return false;

  std::ranges::stable_sort(entries, std::greater(), &LogError::error);
  std::vector<std::string> names;
  std::set<const Episode*> bad;
  double squares = 0;
  for (const LogError& entry : entries) {
    names.push_back(entry.log->Name());
    bad.insert(entry.log->episode);
    squares += std::pow(entry.error, 2) * static_cast<double>(entry.log->rows);
  }
  const double error = std::sqrt(squares / static_cast<double>(CountRows(logs)));
  findings.push_back(
      {.cause = Cause::kBadLog,
       .alarm = AddsMuch(error, typical) && entries.size() <= most_bad,
       .error = error,
       .title = fmt::format("Unlike the other logs: {}", ListNames(names)),
       .evidence = fmt::format("Forecasts of \"{}\" are typically off by {} of the spread, against "
                               "{} in a typical log.",
                               names.front(), Percent(entries.front().error), Percent(typical)),
       .remedy = "Look for other units, swapped columns, a crash or a changed payload. Leave the "
                 "log out if it is faulty, and record more like it if it is not.",
       .subjects = names});
  if (entries.size() > most_bad) {
    findings.back().evidence +=
        " They are many, so they may only be a harder regime of the same system.";
    return false;
  }
  std::erase_if(logs, [&](const Segment& log) { return bad.contains(log.episode); });
  return true;
}

}  // namespace farstep::internal
