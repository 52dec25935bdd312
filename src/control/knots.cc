#include "control/knots.h"

#include <algorithm>

#include "kernels/buffer.h"

namespace farstep::internal {

Knots::Knots(const Settings& settings)
    : actuators_(settings.actuators),
      horizon_(settings.horizon()),
      spacing_(CeilDivide(horizon_, *settings.options.knots)) {
  steps_.reserve(most_rows() / actuators_.size());
  Reset();
}

std::size_t Knots::most_rows() const {
  return (CeilDivide(horizon_, spacing_) + 1) * actuators_.size();
}

void Knots::Reset() {
  steps_.clear();
  for (std::size_t step = 0; step < horizon_; step += spacing_) steps_.push_back(step);
}

void Knots::Shift(std::span<double> plan) {
  if (steps_.size() == 1) return;
  const std::size_t width = actuators_.size();
  for (std::size_t a = 0; a < width; ++a) Interpolate(1, a, plan.data(), 1, 1, &plan[a]);
  for (std::size_t& step : std::span(steps_).subspan(1)) --step;
  if (steps_[1] == 0) {
    std::shift_left(plan.begin(), plan.begin() + rows(), static_cast<std::ptrdiff_t>(width));
    steps_.erase(steps_.begin());
  }
  if (steps_.back() + spacing_ < horizon_) {
    std::copy_n(&plan[rows() - width], width, &plan[rows()]);
    steps_.push_back(steps_.back() + spacing_);
  }
}

FARSTEP_VECTORIZED void Knots::Constrain(std::span<const double> before, double* plans,
                                         std::size_t stride, std::size_t lanes) const {
  const std::size_t width = actuators_.size();
  for (std::size_t row = 0; row < rows(); ++row) {
    const auto [column, low, high, rate, fallback] = actuators_[row % width];
    const std::size_t knot = row / width;
    double* values = plans + row * stride;
    const auto hold = [](double value, double least, double most) {
      const double above = value < least ? least : value;
      return above > most ? most : above;
    };
    if (knot == 0) {
      const double from = before[row];
      for (std::size_t l = 0; l < lanes; ++l)
        values[l] = hold(hold(values[l], from - rate, from + rate), low, high);
      continue;
    }
    const double reach = rate * static_cast<double>(steps_[knot] - steps_[knot - 1]);
    const double* from = values - width * stride;
    for (std::size_t l = 0; l < lanes; ++l)
      values[l] = hold(hold(values[l], from[l] - reach, from[l] + reach), low, high);
  }
}

FARSTEP_VECTORIZED void Knots::Interpolate(std::size_t step, std::size_t actuator,
                                           const double* plans, std::size_t stride,
                                           std::size_t lanes, double* actions) const {
  const std::size_t next = std::ranges::upper_bound(steps_, step) - steps_.begin();
  const double* from = plans + ((next - 1) * actuators_.size() + actuator) * stride;
  if (next == steps_.size()) {
    std::copy_n(from, lanes, actions);
    return;
  }
  const double* to = from + actuators_.size() * stride;
  const double share = static_cast<double>(step - steps_[next - 1]) /
                       static_cast<double>(steps_[next] - steps_[next - 1]);
  for (std::size_t l = 0; l < lanes; ++l) actions[l] = from[l] + share * (to[l] - from[l]);
}

}  // namespace farstep::internal
