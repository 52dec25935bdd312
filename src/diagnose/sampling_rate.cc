#include "diagnose/sampling_rate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostRows = 3000;
constexpr double kLowRatio = 1.5;
constexpr double kGoodRatio = 3;
constexpr std::size_t kLeastRowsAtBetterRate = 10;

// Of the change over `stride` rows, which holds the noise of both.
std::vector<double> Ratios(const Sample& sample, const Gauge& gauge,
                           const std::vector<ChannelNoise>& channels, std::size_t stride) {
  const std::vector<Window> windows = sample.Windows(0, stride, kMostRows);
  const Dense changes =
      gauge.Change(StatesAt(gauge.schema(), windows, stride), StatesAt(gauge.schema(), windows, 0));
  std::vector<double> ratios;
  for (std::size_t k = 0; k < channels.size(); ++k) {
    const double noise = std::sqrt(2) * channels[k].sensor_noise / channels[k].spread;
    const double signal =
        Remainder(std::sqrt(MeanProduct(changes.Column(k), changes.Column(k))), noise);
    ratios.push_back(noise > 0 ? signal / noise : std::numeric_limits<double>::infinity());
  }
  return ratios;
}

double Median(std::vector<double> values) { return Quantile(values, 0.5); }

}  // namespace

void CheckSamplingRate(const Sample& sample, const Gauge& gauge, double bias,
                       Measurements& measurements, Findings& findings) {
  const std::vector<double> ratios = Ratios(sample, gauge, measurements.channels, 1);
  std::vector<std::string> names;
  for (std::size_t k = 0; k < ratios.size(); ++k) {
    measurements.channels[k].snr = ratios[k];
    if (ratios[k] < kLowRatio) names.push_back(measurements.channels[k].name);
  }
  measurements.snr = Median(ratios);
  if (measurements.snr >= kLowRatio) return;
  const std::size_t longest = TypicalRows(sample.segments()) / kLeastRowsAtBetterRate;
  for (std::size_t stride = 2; stride <= longest; stride += 1 + stride / 8) {
    const double ratio = Median(Ratios(sample, gauge, measurements.channels, stride));
    if (ratio < kGoodRatio) continue;
    measurements.better_stride = stride;
    const std::optional<double> step = gauge.schema().step;
    findings.push_back(
        {.cause = Cause::kFastSampling,
         .alarm = true,
         .error = bias,
         .title = "The rows are so close that noise hides the change between them",
         .evidence = fmt::format("The signal-to-noise ratio of the one-step change is {:.2g} in "
                                 "the median channel. Over {} rows it is {:.2g}.",
                                 measurements.snr, stride, ratio),
         .remedy = (step ? fmt::format("Resample to {:.3g} Hz with --step {:.6g}",
                                       1 / (*step * stride), *step * stride)
                         : fmt::format("Keep one row in {}", stride)) +
                   ", or train on many steps at once, as fit's search does.",
         .subjects = names});
    return;
  }
}

}  // namespace farstep::internal
