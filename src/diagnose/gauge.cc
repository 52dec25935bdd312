#include "diagnose/gauge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace farstep::internal {
namespace {

constexpr double kLargestSquare = 9;

std::vector<std::size_t> Nonzero(std::span<const double> values) {
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k] != 0) places.push_back(k);
  }
  return places;
}

Dense Columns(const Dense& all, const std::vector<std::size_t>& places) {
  Dense picked(all.rows(), 0);
  picked.Reserve(places.size());
  for (const std::size_t c : places) picked.Append(all.Column(c));
  return picked;
}

}  // namespace

Gauge::Gauge(const Corpus& corpus)
    : schema_(corpus.schema),
      space_(corpus.space),
      scaling_(Initialize({}, corpus, Random(0)).scaling),
      spreads_(corpus.spreads),
      channels_(Nonzero(std::span(spreads_).first(space_.tangent_size()))),
      features_(Nonzero(scaling_.feature_gain)),
      actions_(Nonzero(scaling_.action_gain)) {}

std::string Gauge::ChannelName(std::size_t k) const {
  const StateSpace::Block& block = space_.BlockOfChannel(channels_[k]);
  if (block.channels() == 1) return block.name;
  return fmt::format("{} about {}", block.name, "xyz"[channels_[k] - block.channel]);
}

Dense Gauge::StateInputs(const Dense& states) const {
  Dense features(states.rows(), space_.feature_size());
  space_.Features(states.data(), scaling_.feature_center.data(), scaling_.feature_gain.data(),
                  features.data(), states.rows());
  return Columns(features, features_);
}

Dense Gauge::ActionInputs(const Dense& actions) const {
  Dense inputs = Columns(actions, actions_);
  for (std::size_t k = 0; k < actions_.size(); ++k) {
    const double center = scaling_.action_center[actions_[k]];
    const double gain = scaling_.action_gain[actions_[k]];
    for (double& value : inputs.Column(k)) value = (value - center) * gain;
  }
  return inputs;
}

Dense Gauge::Inputs(const Dense& states, const Dense& actions) const {
  Dense inputs = StateInputs(states);
  inputs.Append(ActionInputs(actions));
  return inputs;
}

Dense Gauge::Change(const Dense& to, const Dense& from) const {
  Dense all(to.rows(), space_.tangent_size());
  space_.Minus(to.data(), from.data(), all.data(), to.rows());
  Dense change = Columns(all, channels_);
  for (std::size_t k = 0; k < channels(); ++k) {
    const double gain = 1 / Spread(k);
    for (double& value : change.Column(k)) value *= gain;
  }
  return change;
}

Dense Gauge::Moved(const Dense& states, const Dense& change) const {
  Dense all(states.rows(), space_.tangent_size());
  for (std::size_t k = 0; k < channels(); ++k) {
    std::ranges::transform(change.Column(k), all.Column(channels_[k]).begin(),
                           [spread = Spread(k)](double value) { return value * spread; });
  }
  Dense moved(states.rows(), states.columns());
  space_.Plus(states.data(), all.data(), moved.data(), states.rows());
  return moved;
}

Dense Gauge::SquaredErrors(const Paths& a, const Paths& b) const {
  Dense squares(a.front().rows(), a.size());
  const double share = 1 / static_cast<double>(channels());
  for (std::size_t step = 0; step < a.size(); ++step) {
    const Dense errors = Change(a[step], b[step]);
    for (std::size_t k = 0; k < channels(); ++k) {
      for (std::size_t w = 0; w < errors.rows(); ++w) {
        const double square = errors(w, k) * errors(w, k);
        squares(w, step) += share * (square < kLargestSquare ? square : kLargestSquare);
      }
    }
  }
  return squares;
}

double Gauge::Error(const Paths& a, const Paths& b) const {
  const Dense squares = SquaredErrors(a, b);
  const double* begin = squares.Column(a.size() / 2).data();
  const double* end = squares.data() + squares.rows() * squares.columns();
  return std::sqrt(std::accumulate(begin, end, 0.0) / static_cast<double>(end - begin));
}

MovedWindows::MovedWindows(const Gauge& gauge, std::vector<Window> windows, std::size_t past,
                           const Dense& changes)
    : windows_(std::move(windows)) {
  const std::size_t size = gauge.space().size();
  states_.resize(windows_.size() * (past + 1) * size);
  for (std::size_t row = 0; row <= past; ++row) {
    const Dense moved = gauge.Moved(StatesAt(gauge.schema(), windows_, row), changes);
    for (std::size_t w = 0; w < windows_.size(); ++w) {
      for (std::size_t c = 0; c < size; ++c)
        states_[(w * (past + 1) + row) * size + c] = moved(w, c);
    }
  }
  for (std::size_t w = 0; w < windows_.size(); ++w)
    windows_[w].states = &states_[w * (past + 1) * size];
}

}  // namespace farstep::internal
