// The two-step estimator of s' = θs of Benechehab et al. (2024), which minimises
//
//   α (θ s - o1)^2 + (1 - α) (θ^2 s - o2)^2
//
// over episodes with a clean start s and noisy observations o1 and o2.
#include <array>
#include <cmath>

#include "base/random.h"
#include "data/statistics.h"
#include "jobs/study/context.h"
#include "jobs/study/job_logs.h"

namespace farstep::internal {
namespace {

constexpr int kLossPoints = 301;
constexpr std::uint64_t kNoiseStream = 30;
constexpr double kWidestTheta = 1.5;

struct Estimator {
  explicit Estimator(const Settings& settings) {
    ReadSetting(settings, "alpha", alpha);
    ReadSetting(settings, "target_noise", noise);
    ReadSetting(settings, "trials", trials);
    ReadSetting(settings, "seed", seed);
    if (alpha > 1) throw std::invalid_argument("alpha is above 1. Give a value from 0 to 1.");
    if (trials < 2) throw std::invalid_argument("trials is below 2. Give 2 or more.");
  }

  double alpha = 0.5;
  double noise = 0;
  int trials = 400'000;
  std::uint64_t seed = 0;
};

// Sums over the episodes.
struct Sums {
  double ss = 0;
  std::array<double, 2> so{};
  std::array<double, 2> oo{};

  [[nodiscard]] double Loss(double alpha, double theta) const {
    const auto term = [&](double gain, int j) {
      return gain * gain * ss - 2 * gain * so[j] + oo[j];
    };
    return alpha * term(theta, 0) + (1 - alpha) * term(theta * theta, 1);
  }
};

Sums Observe(const Dataset& data, double noise, Random& random) {
  Sums sums;
  for (const Episode& episode : data.episodes) {
    const double start = episode.states[0];
    sums.ss += start * start;
    for (std::size_t j = 0; j < 2; ++j) {
      const double observed = episode.states[j + 1] + noise * random.Normal();
      sums.so[j] += start * observed;
      sums.oo[j] += observed * observed;
    }
  }
  return sums;
}

// The stationary points solve θ^3 + pθ + q = 0. The lowest is the outermost root on the side of
// the one-step estimate, which also settles the sign that α = 0 leaves open.
double Minimize(const Sums& sums, double alpha) {
  if (alpha == 1) return sums.so[0] / sums.ss;
  const double cubic = 2 * (1 - alpha) * sums.ss;
  const double p = (alpha * sums.ss - 2 * (1 - alpha) * sums.so[1]) / cubic;
  const double half_q = -alpha * std::abs(sums.so[0]) / cubic / 2;
  const double discriminant = half_q * half_q + p * p * p / 27;
  const double radius = std::sqrt(std::abs(p) / 3);
  const double root =
      discriminant >= 0
          ? std::cbrt(-half_q + std::sqrt(discriminant)) +
                std::cbrt(-half_q - std::sqrt(discriminant))
          : 2 * radius * std::cos(std::acos(std::min(-half_q / std::pow(radius, 3), 1.0)) / 3);
  return std::copysign(root, sums.so[0]);
}

void Simplify(Settings& settings, bool tiny) {
  if (tiny) Cap(settings, "trials", 100);
}

Dataset Episodes(const Settings& settings, JobContext& context) {
  Dataset data = MakeLogs(settings, Role::kTraining, context).data;
  const auto too_short = [](const Episode& episode) { return episode.rows < 3; };
  if (data.schema.state.size() == 1 && std::ranges::none_of(data.episodes, too_short)) return data;
  throw std::invalid_argument(
      "The estimator needs one state, and two steps in each episode. Set system to scalar.");
}

void Check(const Settings& settings, JobContext& context) {
  static_cast<void>(Estimator(settings));
  Episodes(settings, context);
}

Metrics Run(const Settings& settings, JobContext& context) {
  const Estimator job(settings);
  const Dataset data = Episodes(settings, context);
  Random random = Random(job.seed).Fork(kNoiseStream);
  const Sums exact = Observe(data, 0, random);
  const double theta = Minimize(exact, 1);

  Metric loss{"loss"};
  const Sums first = Observe(data, job.noise, random);
  for (int k = 0; k < kLossPoints; ++k) {
    loss.x.push_back(kWidestTheta * (2 * k - kLossPoints + 1) / (kLossPoints - 1));
    loss.y.push_back(first.Loss(job.alpha, loss.x.back()) / data.episodes.size());
  }
  Moments errors;
  for (int trial = 0; trial < job.trials; ++trial) {
    context.ThrowIfStopped();
    // The minimiser needs only these two sums, whose noise is exactly normal.
    Sums sums = exact;
    for (double& sum : sums.so) sum += job.noise * std::sqrt(exact.ss) * random.Normal();
    errors.Add(Minimize(sums, job.alpha) - theta);
  }

  // To first order in the noise for the variance, and to second order for the bias.
  const double a = job.alpha;
  const double b = 1 - job.alpha;
  const double unit = job.noise * job.noise / exact.ss;
  const double curvature = a + 4 * theta * theta * b;
  const double variance = unit * (a * a + 4 * theta * theta * b * b) / (curvature * curvature);
  const double bias = (4 * theta * b * b * unit / curvature - 6 * theta * b * variance) / curvature;
  return {loss,
          {"bias", {errors.mean()}},
          {"variance", {errors.variance()}},
          {"rms_error", {errors.rms()}},
          {"closed_form_bias", {bias}},
          {"closed_form_variance", {variance}},
          {"variance_ratio", {errors.variance() / variance}}};
}

}  // namespace

JobKind EstimatorKind() {
  Values settings = LogSettings();
  settings.insert(settings.end(), {"alpha", "target_noise", "trials"});
  return {"estimator",
          settings,
          {"data", "test"},
          {"loss", "bias", "variance", "rms_error", "closed_form_bias", "closed_form_variance",
           "variance_ratio"},
          Simplify,
          Check,
          Run};
}

}  // namespace farstep::internal
