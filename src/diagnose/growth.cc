#include "diagnose/growth.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kRolloutBudget = 600;
constexpr std::size_t kMostStarts = 24;
// In spreads. Far above float32's rounding, and far below where dynamics bend.
constexpr double kNudge = 1e-3;
constexpr double kLargestGain = 300;
constexpr double kSmallestGain = 0.01;
// Factors over the horizon.
constexpr double kExplodingFactor = 1.5;
constexpr double kFadingFactor = 0.5;

// The rows of `states` from `first` are a rollout, and then its copy for each nudged channel.
Dense Sensitivity(const Gauge& gauge, const Dense& states, std::size_t first) {
  const std::size_t channels = gauge.channels();
  Dense nudged(channels, states.columns());
  Dense plain = nudged;
  for (std::size_t c = 0; c < states.columns(); ++c) {
    std::ranges::copy(states.Column(c).subspan(first + 1, channels), nudged.Column(c).begin());
    std::ranges::fill(plain.Column(c), states(first, c));
  }
  Dense sensitivity(channels, channels);
  sensitivity.Add(gauge.Change(nudged, plain), 1 / kNudge);
  return sensitivity;
}

// Measured at the last step where the nudges have neither left the linear range nor faded away.
double Rate(const Gauge& gauge, const Paths& paths, std::size_t first) {
  std::size_t last = 0;
  for (std::size_t step = 0; step < paths.size(); ++step) {
    const Dense sensitivity = Sensitivity(gauge, paths[step], first);
    const std::span<const double> gains(sensitivity.data(), gauge.channels() * gauge.channels());
    const double gain =
        std::sqrt(MeanProduct(gains, gains)) * static_cast<double>(gauge.channels());
    if (!(gain < kLargestGain)) break;
    if (gain > kSmallestGain) last = step;
  }
  const auto values = Eigenvalues(Sensitivity(gauge, paths[last], first));
  const double factor = values.empty()
                            ? kLargestGain
                            : std::max(std::abs(values.front()), kSmallestGain * kSmallestGain);
  return std::log(factor) / static_cast<double>(last + 1);
}

}  // namespace

std::optional<Growth> MeasureGrowth(const Sample& sample, const Gauge& gauge,
                                    const Forecaster& forecaster) {
  const std::size_t past = forecaster.past;
  const std::size_t horizon = sample.reach().horizon;
  const std::size_t copies = gauge.channels() + 1;
  // Longer runs let what is transient die down.
  const std::size_t steps =
      TypicalRows(sample.segments()) > past + 3 * horizon ? 2 * horizon : horizon;
  const std::vector<Window> starts =
      sample.Windows(past, steps, std::clamp<std::size_t>(kRolloutBudget / copies, 1, kMostStarts));
  if (starts.empty()) return {};
  std::vector<Window> windows;
  Dense nudges(starts.size() * copies, gauge.channels());
  for (const Window& start : starts) {
    for (std::size_t k = 0; k < gauge.channels(); ++k) nudges(windows.size() + 1 + k, k) = kNudge;
    windows.insert(windows.end(), copies, start);
  }
  const Paths paths = forecaster.run(MovedWindows(gauge, windows, past, nudges).windows(), steps);
  std::vector<double> rates;
  for (std::size_t first = 0; first < windows.size(); first += copies)
    rates.push_back(Rate(gauge, paths, first));
  Growth growth{.rate = Quantile(rates, 0.5),
                .low_rate = Quantile(rates, 0.1),
                .high_rate = Quantile(rates, 0.9)};
  const double factor = std::exp(growth.rate * static_cast<double>(horizon));
  if (factor > kFadingFactor)
    growth.trend = factor < kExplodingFactor ? Trend::kGrowsSteadily : Trend::kExplodes;
  return growth;
}

void ReportGrowth(const Measurements& measurements, const std::optional<Growth>& model_growth,
                  std::size_t horizon, Findings& findings) {
  const Growth& growth = model_growth ? *model_growth : measurements.growth;
  if (growth.trend == Trend::kLevelsOff) return;
  std::string evidence =
      fmt::format("Along rollouts of {}, a small error is multiplied by {:.3g} in {} steps.",
                  model_growth ? "the model" : "a quick regression",
                  std::exp(growth.rate * static_cast<double>(horizon)), horizon);
  const double pole = measurements.poles.empty() ? 0 : std::abs(measurements.poles.front());
  evidence += fmt::format(" The largest pole has size {:.4f}.", pole);
  if (growth.trend == Trend::kGrowsSteadily) {
    findings.push_back(
        {.cause = Cause::kDrift,
         .title = "Errors grow steadily instead of levelling off",
         .evidence =
             evidence +
             " That is the mark of an integrator, or of a mode that is slow beside the horizon.",
         .remedy = "Set --horizon to what you need. Tell fit which states are integrals with "
                   "--derivative, and which do not affect the motion with --invariant."});
    return;
  }
  if (pole < 1) evidence += " So the growth comes from nonlinearity, as in chaos.";
  findings.push_back(
      {.cause = Cause::kInstability,
       .alarm = true,
       .error = measurements.error,
       .title =
           fmt::format("Errors explode: they double every {:.3g} steps", std::log(2) / growth.rate),
       .evidence = evidence,
       .remedy = "Forecast no more than a few doubling times ahead, and replan often. Or model the "
                 "stabilised loop, with the controller's targets as the actions."});
}

}  // namespace farstep::internal
