#include "diagnose/outliers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "data/checks.h"
#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kRowsForScales = 4000;
constexpr std::size_t kLeastRows = 50;
// A bend is a row's distance from the middle of its neighbours. For normal noise, a spike's is
// over 7 standard deviations.
constexpr double kSpikeInUsualBends = 4.5;
constexpr double kLeastSpikeInSpreads = 0.1;
constexpr double kFenceInRanges = 20;
constexpr double kRangeInSpreads = 4.65;  // Of the middle 98% of a normal distribution.
constexpr double kLargestSize = 100;
constexpr double kNever = std::numeric_limits<double>::infinity();

// By channel, from quantiles, so that the outliers themselves do not move them.
struct Limits {
  double spread = 0;
  double bend = kNever;
  double low = -kNever;
  double high = kNever;
};

// Writes the bend of each channel at the row after `states`.
void Bends(const StateSpace& space, const double* states, std::vector<double>& scratch,
           std::vector<double>& bends) {
  const double* middle = states + space.size();
  space.Minus(middle, states, bends.data(), 1);
  space.Minus(middle + space.size(), middle, scratch.data(), 1);
  for (std::size_t c = 0; c < bends.size(); ++c) bends[c] = (bends[c] - scratch[c]) / 2;
}

std::vector<Limits> MeasureLimits(const StateSpace& space, const std::vector<Window>& windows) {
  const std::size_t channels = space.tangent_size();
  std::vector<std::vector<double>> sizes(channels);
  std::vector<std::vector<double>> values(channels);
  std::vector<double> row(channels);
  std::vector<double> scratch(channels);
  for (const Window& window : windows) {
    Bends(space, window.states, scratch, row);
    for (std::size_t c = 0; c < channels; ++c) sizes[c].push_back(std::abs(row[c]));
    space.Minus(window.states, windows.front().states, row.data(), 1);
    for (std::size_t c = 0; c < channels; ++c) {
      const StateSpace::Block& block = space.BlockOfChannel(c);
      values[c].push_back(block.real() ? window.states[block.columns[0]] : row[c]);
    }
  }
  std::vector<Limits> limits(channels);
  for (std::size_t c = 0; c < channels; ++c) {
    const double low = Quantile(values[c], 0.01);
    const double high = Quantile(values[c], 0.99);
    if (low == high) continue;
    limits[c].spread = (high - low) / kRangeInSpreads;
    // A flag or a counter has no usual bend.
    if (const double usual = Quantile(sizes[c], 0.9); usual > 0) {
      limits[c].bend =
          std::max(kSpikeInUsualBends * usual, kLeastSpikeInSpreads * limits[c].spread);
    }
    if (!space.BlockOfChannel(c).real()) continue;
    limits[c].low = low - kFenceInRanges * (high - low);
    limits[c].high = high + kFenceInRanges * (high - low);
  }
  return limits;
}

// A spike bends its neighbours half as much, the other way.
bool IsSpike(double before, double bend, double after) {
  const auto half = [&](double other) { return std::abs(other / bend + 0.5) < 0.3; };
  return half(before) && half(after);
}

// Whether an action leaps out and back at `row`, far beyond its moves nearby.
bool ActionPulses(const Segment& log, std::size_t row, std::size_t actions) {
  if (row < 2 || row + 3 >= log.rows) return false;
  for (std::size_t c = 0; c < actions; ++c) {
    const auto move = [&](std::size_t from) {
      return log.actions(from + 1)[c] - log.actions(from)[c];
    };
    const double pulse = std::min(std::abs(move(row - 1)), std::abs(move(row)));
    if (move(row - 1) * move(row) < 0 &&
        pulse > 5 * (std::abs(move(row - 2)) + std::abs(move(row + 1))))
      return true;
  }
  return false;
}

// Calls found(row, channel, size) for each outlier of `log`.
template <class Found>
void Scan(const StateSpace& space, const std::vector<Limits>& limits, const Segment& log,
          std::size_t actions, const Found& found) {
  const std::size_t channels = limits.size();
  std::vector<double> before(channels);
  std::vector<double> bends(channels);
  std::vector<double> after(channels);
  std::vector<double> scratch(channels);
  for (std::size_t row = 0; row < log.rows; ++row) {
    const double* state = log.states(row);
    std::swap(before, bends);
    std::swap(bends, after);
    if (row + 2 < log.rows) Bends(space, state, scratch, after);
    for (const StateSpace::Block& block : space.blocks()) {
      const double value = state[block.columns[0]];
      for (std::size_t c = block.channel; c < block.channel + block.channels(); ++c) {
        if (value < limits[c].low || value > limits[c].high) {
          found(row, c, value - (limits[c].low + limits[c].high) / 2);
        } else if (std::abs(bends[c]) > limits[c].bend && row >= 2 && row + 2 < log.rows &&
                   IsSpike(before[c], bends[c], after[c]) && !ActionPulses(log, row - 1, actions)) {
          found(row, c, bends[c]);
        }
      }
    }
  }
}

}  // namespace

Outliers FindOutliers(const Schema& schema, const StateSpace& space, const Segments& logs) {
  const std::vector<Window> windows = WindowIndex(logs, 1, 2).Spread(kRowsForScales);
  if (windows.size() < kLeastRows) return {};
  const std::vector<Limits> limits = MeasureLimits(space, windows);
  Outliers outliers;
  std::vector<std::string> names;
  std::size_t count = 0;
  double squares = 0;
  double worst = 0;
  std::string worst_place;
  for (const Segment& log : logs) {
    Scan(space, limits, log, schema.action.size(),
         [&](std::size_t row, std::size_t channel, double excess) {
           const std::string& name = space.BlockOfChannel(channel).name;
           if (std::ranges::find(names, name) == names.end()) names.push_back(name);
           if (outliers.rows[log.episode].insert(log.first + row).second) ++count;
           const double size = std::abs(excess) / limits[channel].spread;
           squares += std::pow(std::min(size, kLargestSize), 2);
           if (size <= worst) return;
           worst = size;
           worst_place = fmt::format("\"{}\" on row {} of \"{}\", which is off by {:.3g}", name,
                                     log.first + row, log.episode->name, excess);
         });
  }
  if (count == 0) return outliers;
  outliers.finding = {
      .cause = Cause::kOutliers,
      .error = std::sqrt(squares / static_cast<double>(CountRows(logs) * limits.size())),
      .title = fmt::format("Outliers in {}", ListNames(names)),
      .evidence = fmt::format("On {} of {} rows a state leaps away and straight back, or lies far "
                              "beyond all others. The worst is {}.",
                              count, CountRows(logs), worst_place),
      .remedy = "If they are glitches, blank those cells: the loader then splits the log there.",
      .subjects = names};
  return outliers;
}

}  // namespace farstep::internal
