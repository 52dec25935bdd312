// A quick regression model of one step, on which the dynamics are measured.
#ifndef FARSTEP_DIAGNOSE_SURROGATE_H_
#define FARSTEP_DIAGNOSE_SURROGATE_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "diagnose/gauge.h"
#include "diagnose/sample.h"
#include "diagnose/terms.h"

namespace farstep::internal {

// Sensor noise in the current row would pull least squares towards zero. So a surrogate without
// history takes as instruments the terms of that row as forecast from the row before, whose noise
// is independent of it.
class Surrogate {
 public:
  // Linear or polynomial, whichever forecasts `sample` better. `gauge` must outlive it.
  [[nodiscard]] static Surrogate Fit(const Gauge& gauge, const Sample& sample,
                                     bool with_history = false);
  // The same terms, as plain least squares weighs them.
  [[nodiscard]] Surrogate Biased(const Sample& sample) const;

  [[nodiscard]] const Gauge& gauge() const { return *gauge_; }
  [[nodiscard]] const Terms& terms() const { return terms_; }
  // On the windows of the sample that it was fitted to.
  [[nodiscard]] double error() const { return error_; }

  // Runs on from row `reach.past` of each window. `disturb` may alter the change of each step.
  [[nodiscard]] Paths Forecast(std::span<const Window> windows, Reach reach,
                               const std::function<void(Dense&)>& disturb = {}) const;
  // What the log has in the row after `row`, less its forecast.
  [[nodiscard]] Dense Residuals(std::span<const Window> windows, std::size_t row) const;
  // The mean over `sample` of the derivative of the next state by the current one, as (next,
  // current). With history, a state is the current row and then each earlier one.
  [[nodiscard]] Dense StateSlopes(const Sample& sample) const;
  // The same by the actions that are inputs, as (action, next), for a surrogate without history.
  [[nodiscard]] Dense ActionSlopes(const Sample& sample) const;

 private:
  // One step of each of many windows.
  struct Examples {
    std::vector<Dense> earlier;
    Dense inputs;
    Dense changes;
  };

  Surrogate(const Gauge& gauge, Terms terms) : gauge_(&gauge), terms_(std::move(terms)) {}
  [[nodiscard]] std::vector<Dense> Earlier(std::span<const Window> windows, std::size_t row) const;
  [[nodiscard]] Examples Collect(std::span<const Window> windows, std::size_t row) const;
  [[nodiscard]] Dense Clamped(Dense inputs) const;
  [[nodiscard]] Dense Change(const Dense& inputs, std::span<const Dense> earlier = {}) const;
  // Sets error(), and returns a score in which early steps count as much as late ones.
  double Score(const Sample& sample);

  const Gauge* gauge_;
  Terms terms_;
  Dense weights_;
  // Outside the range of the inputs, a polynomial goes on with the slopes of the linear fit.
  std::vector<Moments> ranges_;
  Dense outer_slopes_;
  double error_ = 0;
};

// The factor by which `extra` more terms lower an error on the `rows` that they were fitted to, by
// chance alone.
[[nodiscard]] double ChanceGain(std::size_t extra, std::size_t rows);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_SURROGATE_H_
