#include "evaluate/errors.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace farstep::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kDivergedRanges = 1000;

struct Scratch {
  Doubles difference;
  std::vector<double> columns;
  std::vector<double> channels;
  std::vector<char> diverged;
};

}  // namespace

void SweepErrors(const Ensemble& ensemble, std::span<const Window> windows,
                 const SweepOptions& options, Team& team,
                 const std::function<void(const ErrorStep&)>& visit) {
  const StateSpace& space = ensemble.space();
  const std::size_t n = space.size();
  const std::size_t o = ensemble.schema.output.size();
  std::vector<double> ranges;
  for (std::size_t c = 0; c < n; ++c) {
    const double range = ensemble.highest[c] - ensemble.lowest[c];
    ranges.push_back(range > 0 ? range : kInfinity);
  }
  std::vector<Scratch> scratch(kSweepShares);
  Sweep(ensemble, windows, options, team, [&](const SweepStep& at) {
    const std::size_t lanes = at.source.lanes();
    auto& [difference, columns, channels, diverged] = scratch[at.share];
    if (at.step == 0) {
      difference.resize(n * lanes);
      columns.resize(n + o);
      channels.resize(space.blocks().size() + o);
      diverged.assign(lanes, 0);
    }
    const double* truth = at.source.States(options.past_rows + at.step);
    const double* outputs = at.source.Outputs(options.past_rows + at.step - 1);
    space.Difference(truth, at.rollout.state(), difference.data(), lanes);
    for (std::size_t l = 0; l < at.source.windows().size(); ++l) {
      if (at.step >= at.source.windows()[l].steps) continue;
      bool sound = diverged[l] == 0;
      for (std::size_t c = 0; c < n; ++c) {
        columns[c] = difference[c * lanes + l];
        const double reach = ranges[c] + std::abs(truth[c * lanes + l] - ensemble.lowest[c]);
        sound &= std::abs(columns[c]) < kDivergedRanges * reach;
      }
      std::size_t k = 0;
      for (const StateSpace::Block& block : space.blocks()) {
        channels[k++] = block.real() ? std::abs(columns[block.columns[0]])
                                     : StateSpace::Distance(block, columns.data(), 0, 1);
      }
      for (std::size_t c = 0; c < o; ++c) {
        columns[n + c] = outputs[c * lanes + l] - at.rollout.outputs()[c * lanes + l];
        channels[k++] = std::abs(columns[n + c]);
        sound &= std::isfinite(columns[n + c]);
      }
      if (!sound) {
        diverged[l] = 1;
        std::ranges::fill(columns, kInfinity);
        std::ranges::fill(channels, kInfinity);
      }
      visit({at.share, at.first_window + l, at.step, columns, channels});
    }
  });
}

std::vector<double> MeanSquaredErrors(const Ensemble& ensemble, std::span<const Window> windows,
                                      std::size_t past_rows, Team& team) {
  const std::size_t size = ensemble.space().blocks().size() + ensemble.schema.output.size();
  std::vector<Doubles> sums(kSweepShares, Doubles(size));
  SweepErrors(ensemble, windows, {past_rows}, team, [&](const ErrorStep& at) {
    for (std::size_t k = 0; k < size; ++k) sums[at.share][k] += at.channels[k] * at.channels[k];
  });
  double count = 0;
  for (const Window& window : windows) count += static_cast<double>(window.steps);
  std::vector<double> means(size);
  for (const Doubles& share : sums) {
    for (std::size_t k = 0; k < size; ++k) means[k] += share[k] / count;
  }
  return means;
}

std::vector<std::string> ChannelNames(const Ensemble& ensemble) {
  std::vector<std::string> names;
  for (const StateSpace::Block& block : ensemble.space().blocks()) names.push_back(block.name);
  names.insert(names.end(), ensemble.schema.output.begin(), ensemble.schema.output.end());
  return names;
}

std::vector<double> ChannelSpreads(const StateSpace& space, const std::vector<double>& spreads) {
  std::vector<double> result;
  for (const StateSpace::Block& block : space.blocks()) {
    result.push_back(spreads[block.channel] * std::sqrt(block.channels()));
  }
  result.insert(result.end(), spreads.begin() + space.tangent_size(), spreads.end());
  return result;
}

double Quantile(std::span<double> values, double level) {
  const auto rank = static_cast<std::size_t>(std::ceil(level * static_cast<double>(values.size())));
  const auto place = values.begin() + (std::clamp<std::size_t>(rank, 1, values.size()) - 1);
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace farstep::internal
