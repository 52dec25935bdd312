#include "evaluate/calibration.h"

#include <algorithm>

#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostSteps = 2'000;
constexpr std::size_t kMostWindows = 8'000;
constexpr std::size_t kLeastWindows = 100;
constexpr std::size_t kMostErrors = 8'000'000;

// The windows that could be laid end to end in the segments.
std::size_t IndependentWindows(const Segments& segments, std::size_t past_rows, std::size_t steps) {
  std::size_t count = 0;
  for (const Segment& segment : segments) {
    if (segment.rows > past_rows) count += (segment.rows - past_rows) / steps;
  }
  return count;
}

std::size_t CheckableSteps(const Ensemble& ensemble, const Segments& segments) {
  std::size_t steps = std::min<std::size_t>(ensemble.horizon, kMostSteps);
  while (steps > 0 &&
         IndependentWindows(segments, ensemble.history() + 1, steps) < kLeastIndependentWindows) {
    --steps;
  }
  return steps;
}

std::vector<Window> PickWindows(const Ensemble& ensemble, const Segments& segments,
                                std::size_t past_rows, std::size_t steps) {
  const std::size_t most = kMostErrors / steps / ensemble.space().size();
  return WindowIndex(segments, past_rows, steps)
      .Spread(std::clamp(most, kLeastWindows, kMostWindows));
}

// Split conformal prediction raises the level by 1 / n for n errors. The overlapping windows
// between the independent ones count for something: all of them are worth about 2.5 n.
double Level(std::size_t independent_windows) {
  return kBandLevel * (1 + 0.4 / static_cast<double>(independent_windows));
}

BandTable CalibrateTable(const Ensemble& ensemble, const Segments& segments, std::size_t past_rows,
                         std::size_t steps, Team& team) {
  const std::size_t n = ensemble.space().size();
  const std::vector<Window> windows = PickWindows(ensemble, segments, past_rows, steps);
  const std::size_t count = windows.size();
  std::vector<double> errors(steps * n * count);
  SweepErrors(ensemble, windows, {past_rows}, team, [&](const ErrorStep& at) {
    for (std::size_t c = 0; c < n; ++c) {
      errors[(at.step * n + c) * count + at.window] = std::abs(at.columns[c]);
    }
  });
  BandTable table{past_rows, steps, std::vector<double>(steps * n)};
  team.For(steps, [&](std::size_t j, std::size_t /*worker*/) {
    const double level = Level(std::min(count, IndependentWindows(segments, past_rows, j + 1)));
    for (std::size_t i = j * n; i < (j + 1) * n; ++i) {
      table.widths[i] = Quantile({&errors[i * count], count}, level);
    }
  });
  return table;
}

}  // namespace

std::vector<BandTable> CalibrateBands(const Ensemble& ensemble, const Segments& segments,
                                      Team& team) {
  const std::size_t steps = CheckableSteps(ensemble, segments);
  std::vector<BandTable> tables;
  const std::size_t longest = ensemble.history() + 1;
  for (std::size_t rows = 1; steps > 0 && rows < 2 * longest; rows *= 2) {
    tables.push_back(CalibrateTable(ensemble, segments, std::min(rows, longest), steps, team));
  }
  return tables;
}

Trust MeasureTrust(const Ensemble& ensemble, const Segments& segments,
                   std::vector<ChannelTrust> channels, Team& team) {
  const std::size_t steps = CheckableSteps(ensemble, segments);
  if (steps == 0) return {};
  const std::size_t past_rows = ensemble.history() + 1;
  const std::vector<Window> windows = PickWindows(ensemble, segments, past_rows, steps);
  // For each channel, and last for all at once: the steps that each window stays within tolerance.
  std::vector<std::vector<double>> lasted(channels.size() + 1,
                                          std::vector(windows.size(), static_cast<double>(steps)));
  SweepErrors(ensemble, windows, {past_rows}, team, [&](const ErrorStep& at) {
    for (std::size_t k = 0; k < channels.size(); ++k) {
      if (channels[k].tolerance == 0 || at.channels[k] <= channels[k].tolerance) continue;
      for (auto* list : {&lasted[k], &lasted.back()}) {
        (*list)[at.window] = std::min((*list)[at.window], static_cast<double>(at.step));
      }
    }
  });
  const auto trusted = [&](std::size_t k) {
    return static_cast<std::size_t>(Quantile(lasted[k], 1 - kBandLevel));
  };
  const std::size_t together = trusted(channels.size());
  for (std::size_t k = 0; k < channels.size(); ++k) channels[k].steps = trusted(k);
  std::erase_if(channels, [](const ChannelTrust& channel) { return channel.tolerance == 0; });
  const auto logs = std::ranges::count_if(
      segments, [&](const Segment& segment) { return segment.rows >= past_rows + steps; });
  return {channels, together, steps, windows.size(), static_cast<std::size_t>(logs)};
}

}  // namespace farstep::internal
