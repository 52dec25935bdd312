#include "diagnose/surrogate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace farstep::internal {
namespace {

constexpr std::size_t kMostProducts = 130;
constexpr std::size_t kRowsForProduct = 20;
constexpr std::size_t kMostPastTerms = 160;
constexpr std::size_t kRowsForPastTerm = 12;
// Errors of forecasts this many rows apart count as independent.
constexpr double kRowsForIndependence = 10;
constexpr std::size_t kRowsForSlopes = 256;
constexpr double kNudge = 1e-4;
constexpr double kRoundingSquare = 1e-12;

double Mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Dense Nudge(std::size_t rows, std::size_t columns, std::size_t column) {
  Dense nudge(rows, columns);
  std::ranges::fill(nudge.Column(column), kNudge);
  return nudge;
}

}  // namespace

double ChanceGain(std::size_t extra, std::size_t rows) {
  return std::sqrt(1 +
                   kRowsForIndependence * static_cast<double>(extra) / static_cast<double>(rows));
}

Surrogate Surrogate::Fit(const Gauge& gauge, const Sample& sample, bool with_history) {
  const Schema& schema = gauge.schema();
  const std::size_t inputs =
      gauge.Inputs(StatesAt(schema, {}, 0), ActionsAt(schema, {}, 0)).columns();
  Surrogate linear(
      gauge, Terms(inputs, with_history ? sample.reach().past : 0,
                   std::min(sample.rows() / kRowsForPastTerm, std::max(kMostPastTerms, inputs))));
  const std::size_t row = std::max<std::size_t>(linear.terms_.past(), 1);
  const std::vector<Window> windows = sample.Windows(row, 1, sample.rows());
  const Examples examples = linear.Collect(windows, row);
  const Dense linear_terms = linear.terms_.Evaluate(examples.inputs, examples.earlier);
  linear.weights_ = Regress(linear_terms, examples.changes);

  Surrogate curved(
      gauge, linear.terms_.WithProducts(std::min(kMostProducts, windows.size() / kRowsForProduct)));
  const Dense curved_terms = curved.terms_.Evaluate(examples.inputs, examples.earlier);
  curved.ranges_.resize(inputs);
  for (std::size_t i = 0; i < inputs; ++i) {
    for (const double value : examples.inputs.Column(i)) curved.ranges_[i].Add(value);
  }
  if (linear.terms_.past() > 0) {
    curved.weights_ = Regress(curved_terms, examples.changes);
  } else {
    const Dense clean = curved.Clamped(
        gauge.Inputs(linear.Forecast(windows, {0, 1}).front(), ActionsAt(schema, windows, 1)));
    linear.weights_ =
        RegressWithInstruments(linear_terms, linear.terms_.Evaluate(clean, {}), examples.changes);
    curved.weights_ =
        RegressWithInstruments(curved_terms, curved.terms_.Evaluate(clean, {}), examples.changes);
  }
  curved.outer_slopes_ = Dense(inputs, gauge.channels());
  for (std::size_t k = 0; k < gauge.channels(); ++k) {
    std::ranges::copy(linear.weights_.Column(k).subspan(1, inputs),
                      curved.outer_slopes_.Column(k).begin());
  }
  const double chance = ChanceGain(curved.terms_.size() - linear.terms_.size(), windows.size());
  return curved.Score(sample) * chance < linear.Score(sample) ? curved : linear;
}

Surrogate Surrogate::Biased(const Sample& sample) const {
  const Examples examples = Collect(sample.Windows(terms_.past(), 1, sample.rows()), terms_.past());
  Surrogate biased = *this;
  biased.weights_ = Regress(terms_.Evaluate(examples.inputs, examples.earlier), examples.changes);
  biased.Score(sample);
  return biased;
}

Paths Surrogate::Forecast(std::span<const Window> windows, Reach reach,
                          const std::function<void(Dense&)>& disturb) const {
  std::vector<Dense> earlier = Earlier(windows, reach.past);
  Dense states = StatesAt(gauge_->schema(), windows, reach.past);
  Paths paths;
  for (std::size_t step = 0; step < reach.horizon; ++step) {
    Dense inputs = gauge_->Inputs(states, ActionsAt(gauge_->schema(), windows, reach.past + step));
    Dense change = Change(inputs, earlier);
    if (disturb) disturb(change);
    states = gauge_->Moved(states, change);
    paths.push_back(states);
    earlier.push_back(std::move(inputs));
    earlier.erase(earlier.begin());
  }
  return paths;
}

Dense Surrogate::Residuals(std::span<const Window> windows, std::size_t row) const {
  Examples examples = Collect(windows, row);
  examples.changes.Add(Change(examples.inputs, examples.earlier), -1);
  return std::move(examples.changes);
}

Dense Surrogate::StateSlopes(const Sample& sample) const {
  const std::size_t past = terms_.past();
  const std::vector<Window> windows = sample.Windows(past, 1, kRowsForSlopes);
  const std::size_t channels = gauge_->channels();
  const Dense current = StatesAt(gauge_->schema(), windows, past);
  const Examples examples = Collect(windows, past);
  const Dense next = gauge_->Moved(current, Change(examples.inputs, examples.earlier));
  Dense slopes((past + 1) * channels, (past + 1) * channels);
  for (std::size_t from = 0; from < slopes.columns(); ++from) {
    const std::size_t row = past - from / channels;
    const Dense moved = gauge_->Moved(StatesAt(gauge_->schema(), windows, row),
                                      Nudge(windows.size(), channels, from % channels));
    Examples nudged = examples;
    (row == past ? nudged.inputs : nudged.earlier[row]) =
        gauge_->Inputs(moved, ActionsAt(gauge_->schema(), windows, row));
    const Dense response = gauge_->Change(
        gauge_->Moved(row == past ? moved : current, Change(nudged.inputs, nudged.earlier)), next);
    for (std::size_t to = 0; to < channels; ++to)
      slopes(to, from) = Mean(response.Column(to)) / kNudge;
    if (row > 0) slopes(from + channels, from) = 1;
  }
  return slopes;
}

Dense Surrogate::ActionSlopes(const Sample& sample) const {
  const Dense inputs = Collect(sample.Windows(0, 1, kRowsForSlopes), 0).inputs;
  const Dense change = Change(inputs);
  const std::size_t actions = gauge_->actions().size();
  Dense slopes(actions, gauge_->channels());
  for (std::size_t a = 0; a < actions; ++a) {
    Dense moved = Nudge(inputs.rows(), inputs.columns(), inputs.columns() - actions + a);
    moved.Add(inputs);
    Dense response = Change(moved);
    response.Add(change, -1);
    for (std::size_t to = 0; to < slopes.columns(); ++to)
      slopes(a, to) = Mean(response.Column(to)) / kNudge;
  }
  return slopes;
}

std::vector<Dense> Surrogate::Earlier(std::span<const Window> windows, std::size_t row) const {
  const Schema& schema = gauge_->schema();
  std::vector<Dense> earlier;
  for (std::size_t at = row - terms_.past(); at < row; ++at) {
    earlier.push_back(
        gauge_->Inputs(StatesAt(schema, windows, at), ActionsAt(schema, windows, at)));
  }
  return earlier;
}

Surrogate::Examples Surrogate::Collect(std::span<const Window> windows, std::size_t row) const {
  const Schema& schema = gauge_->schema();
  const Dense states = StatesAt(schema, windows, row);
  return {Earlier(windows, row), gauge_->Inputs(states, ActionsAt(schema, windows, row)),
          gauge_->Change(StatesAt(schema, windows, row + 1), states)};
}

Dense Surrogate::Clamped(Dense inputs) const {
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const double low = ranges_[i].lowest();
    const double high = ranges_[i].highest();
    for (double& value : inputs.Column(i)) value = std::clamp(value, low, high);
  }
  return inputs;
}

Dense Surrogate::Change(const Dense& inputs, std::span<const Dense> earlier) const {
  if (terms_.linear()) return Times(terms_.Evaluate(inputs, earlier), weights_);
  const Dense inside = Clamped(inputs);
  Dense change = Times(terms_.Evaluate(inside, earlier), weights_);
  Dense beyond = inputs;
  beyond.Add(inside, -1);
  change.Add(Times(beyond, outer_slopes_));
  return change;
}

double Surrogate::Score(const Sample& sample) {
  const Paths paths = Forecast(sample.windows(), sample.reach());
  error_ = gauge_->Error(paths, sample.logged());
  const Dense squares = gauge_->SquaredErrors(paths, sample.logged());
  double logarithms = 0;
  for (std::size_t step = 0; step < paths.size(); ++step)
    logarithms += std::log(Mean(squares.Column(step)) + kRoundingSquare);
  return std::exp(logarithms / static_cast<double>(2 * paths.size()));
}

}  // namespace farstep::internal
