#include "data/statistics.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostRowsInMean = 100'000;

void AddAll(const double* values, std::vector<Moments>& moments) {
  for (std::size_t c = 0; c < moments.size(); ++c) moments[c].Add(values[c]);
}

}  // namespace

Statistics::Statistics(const Schema& schema, const StateSpace& space, const Segments& segments)
    : mean_state(space.size()),
      columns(space.size()),
      differences(space.size()),
      deviations(space.tangent_size()),
      features(space.feature_size()),
      actions(schema.action.size()),
      outputs(schema.output.size()) {
  std::vector<const double*> sample;
  for (const Window& window : WindowIndex(segments, 1, 0).Spread(kMostRowsInMean)) {
    sample.push_back(window.states);
  }
  space.Mean(sample, mean_state.data(), 1);

  const std::vector<double> zeros(features.size(), 0);
  const std::vector<double> ones(features.size(), 1);
  std::vector<double> state(space.size());
  std::vector<double> values(features.size());
  for (const Segment& segment : segments) {
    for (std::size_t row = 0; row < segment.rows; ++row) {
      std::copy_n(segment.states(row), state.size(), state.begin());
      AddAll(state.data(), columns);
      space.Normalize(state.data(), 1);
      space.Difference(state.data(), mean_state.data(), values.data(), 1);
      AddAll(values.data(), differences);
      space.Minus(state.data(), mean_state.data(), values.data(), 1);
      AddAll(values.data(), deviations);
      space.Features(state.data(), zeros.data(), ones.data(), values.data(), 1);
      AddAll(values.data(), features);
      if (row + 1 == segment.rows) break;
      AddAll(segment.actions(row), actions);
      AddAll(segment.outputs(row), outputs);
    }
  }
}

double Return(const Episode& episode, std::size_t column) {
  const std::size_t width = episode.outputs.size() / episode.rows;
  double sum = 0;
  for (std::size_t row = 0; row + 1 < episode.rows; ++row)
    sum += episode.outputs[row * width + column];
  return sum;
}

std::vector<Moments> Changes(const StateSpace& space, const Segments& segments, std::size_t steps) {
  std::vector<Moments> changes(space.tangent_size());
  std::vector<double> change(changes.size());
  for (const Window& window : WindowIndex(segments, 1, steps).Spread(kMostRowsInMean)) {
    space.Minus(window.states + steps * space.size(), window.states, change.data(), 1);
    AddAll(change.data(), changes);
  }
  return changes;
}

std::vector<double> Spreads(const StateSpace& space, const Statistics& statistics) {
  std::vector<double> spreads;
  for (const StateSpace::Block& block : space.blocks()) {
    double square = 0;
    for (std::size_t k = 0; k < block.channels(); ++k) {
      square += std::pow(statistics.deviations[block.channel + k].deviation(), 2);
    }
    if (block.real() && statistics.columns[block.columns[0]].deviation() == 0) square = 0;
    spreads.resize(spreads.size() + block.channels(), std::sqrt(square / block.channels()));
  }
  for (const Moments& output : statistics.outputs) spreads.push_back(output.deviation());
  return spreads;
}

}  // namespace farstep::internal
