#include "diagnose/noise.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"

namespace farstep::internal {
namespace {

// Noise in a channel that the next row forgets cannot be told from process noise. This prior
// counts it as that.
constexpr double kForgottenSlopeSquare = 0.01;
constexpr double kStandardErrors = 3;
constexpr double kRoundingSquare = 1e-20;

void AddNoise(const std::vector<double>& variances, Random& random, Dense& values) {
  for (std::size_t c = 0; c < variances.size(); ++c) {
    // Uniform, which is quick to draw.
    const double limit = std::sqrt(3 * variances[c]);
    for (double& value : values.Column(c)) value += random.Uniform(-limit, limit);
  }
}

const ChannelNoise& Noisiest(const Measurements& measurements, double ChannelNoise::* field) {
  return *std::ranges::max_element(measurements.channels, {}, [&](const ChannelNoise& channel) {
    return channel.*field / channel.spread;
  });
}

}  // namespace

NoiseSplit SplitNoise(const Sample& sample, const Surrogate& surrogate, const Dense& slopes) {
  const std::vector<Window> windows = sample.Windows(0, 3, sample.rows());
  const Dense first = surrogate.Residuals(windows, 0);
  const Dense lag0 = MeanProducts(first);
  const Dense lag1 = MeanProducts(surrogate.Residuals(windows, 1), first);
  const Dense lag2 = MeanProducts(surrogate.Residuals(windows, 2), first);
  // Noise leaves no trace two rows on. What does is a slow misfit, and is in the other lags too.
  const auto misfit = [&](std::size_t k, std::size_t i) {
    const double chance = kStandardErrors * std::sqrt(1.5 * lag0(k, k) * lag0(i, i) /
                                                      static_cast<double>(windows.size()));
    return std::abs(lag2(k, i)) > chance ? lag2(k, i) : 0;
  };
  const std::size_t channels = slopes.rows();
  NoiseSplit noise;
  for (std::size_t i = 0; i < channels; ++i) {
    double sum = 0;
    double weight = kForgottenSlopeSquare / (lag0(i, i) + kRoundingSquare);
    for (std::size_t k = 0; k < channels; ++k) {
      const double precision = 1 / (lag0(k, k) + kRoundingSquare);
      sum += precision * slopes(k, i) * (misfit(k, i) - lag1(k, i));
      weight += precision * slopes(k, i) * slopes(k, i);
    }
    noise.sensor.push_back(
        std::clamp(sum / weight, 0.0, lag0(i, i) / (1 + slopes(i, i) * slopes(i, i))));
  }
  for (std::size_t k = 0; k < channels; ++k) {
    double rest = lag0(k, k);
    for (std::size_t i = 0; i < channels; ++i)
      rest -= slopes(k, i) * slopes(k, i) * noise.sensor[i];
    noise.unforeseen.push_back(std::max(rest, 0.0));
    noise.process.push_back(std::max(rest - noise.sensor[k] - std::max(misfit(k, k), 0.0), 0.0));
  }
  return noise;
}

double StartError(const Sample& sample, const Surrogate& surrogate,
                  const std::vector<double>& sensor) {
  const Gauge& gauge = surrogate.gauge();
  Dense noise(sample.windows().size(), gauge.channels());
  Random random(0);
  AddNoise(sensor, random, noise);
  const MovedWindows moved(gauge, sample.windows(), sample.reach().past, noise);
  return gauge.Error(surrogate.Forecast(moved.windows(), sample.reach()),
                     surrogate.Forecast(sample.windows(), sample.reach()));
}

void MeasureFloors(const Sample& sample, const Surrogate& surrogate, const NoiseSplit& noise,
                   Measurements& measurements) {
  const Gauge& gauge = surrogate.gauge();
  for (std::size_t k = 0; k < gauge.channels(); ++k) {
    measurements.channels.push_back(
        {.name = gauge.ChannelName(k),
         .spread = gauge.Spread(k),
         .sensor_noise = gauge.Spread(k) * std::sqrt(noise.sensor[k]),
         .process_noise = gauge.Spread(k) * std::sqrt(noise.process[k])});
  }
  const double at_end = std::sqrt(std::accumulate(noise.sensor.begin(), noise.sensor.end(), 0.0) /
                                  static_cast<double>(gauge.channels()));
  // Neither floor can be above an error that was reached.
  measurements.sensor_floor =
      std::min(std::hypot(at_end, StartError(sample, surrogate, noise.sensor)), measurements.error);
  Random random(1);
  const Paths disturbed = surrogate.Forecast(sample.windows(), sample.reach(), [&](Dense& change) {
    AddNoise(noise.process, random, change);
  });
  measurements.process_floor =
      std::min(gauge.Error(disturbed, surrogate.Forecast(sample.windows(), sample.reach())),
               Remainder(measurements.error, measurements.sensor_floor));
}

void ReportNoise(const Measurements& measurements, double bias, bool hidden_state,
                 Findings& findings) {
  if (const double error = std::hypot(measurements.sensor_floor, bias); error >= kNegligibleError) {
    const ChannelNoise& channel = Noisiest(measurements, &ChannelNoise::sensor_noise);
    std::string evidence =
        fmt::format("It is largest in \"{}\": {:.3g}, or {} of its spread.", channel.name,
                    channel.sensor_noise, Percent(channel.sensor_noise / channel.spread));
    if (bias >= kNegligibleError)
      evidence +=
          fmt::format(" It also biases a one-step fit, which adds an error of {}.", Percent(bias));
    findings.push_back(
        {.cause = Cause::kSensorNoise,
         .alarm = error >= kAlarmingError,
         .error = error,
         .title = fmt::format("Sensor noise sets an error floor of {} of the spread",
                              Percent(measurements.sensor_floor)),
         .evidence = evidence,
         .remedy = "Let fit use --history, which filters the starting state, and a loss over many "
                   "steps, which removes the bias; its search does both. The noise in the rows "
                   "that forecasts are scored against remains.",
         .subjects = {channel.name}});
  }
  const double floor = std::hypot(measurements.sensor_floor, measurements.process_floor);
  const double unexplained = Remainder(measurements.error, floor);
  const bool poor_fit = unexplained >= std::max(floor, kAlarmingError);
  const bool bound = hidden_state || poor_fit;
  if (const double error = measurements.process_floor; error >= kNegligibleError) {
    const ChannelNoise& channel = Noisiest(measurements, &ChannelNoise::process_noise);
    findings.push_back(
        {.cause = Cause::kProcessNoise,
         .alarm = error >= kAlarmingError && !bound,
         .error = error,
         .title = fmt::format("Process noise sets an error floor of {}{} of the spread",
                              bound ? "at most " : "", Percent(error)),
         .evidence = fmt::format("Random kicks stay in the state. They are largest in \"{}\": "
                                 "{:.3g} a step, or {} of its spread.",
                                 channel.name, channel.process_noise,
                                 Percent(channel.process_noise / channel.spread)),
         .remedy = "No model can foresee them. Log their source as an action if you can; otherwise "
                   "rely on the bands, and replan often.",
         .subjects = {channel.name}});
    if (bound) {
      findings.back().evidence += " Some of this may be dynamics that a better model could learn.";
    }
  }
  if (poor_fit) {
    findings.push_back(
        {.cause = Cause::kUnexplained,
         .error = unexplained,
         .title = "The dynamics are more than a quick regression can capture",
         .evidence = fmt::format("It leaves an error of {} of the spread, where white noise "
                                 "accounts for {}. The measurements that rest on it are rough.",
                                 Percent(measurements.error), Percent(floor)),
         .remedy = "If fit does much better, the cause is nonlinearity, such as contact or "
                   "friction. If not, look for slow disturbances that are not logged."});
  }
}

}  // namespace farstep::internal
