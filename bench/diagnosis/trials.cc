// Plants each cause in each system, and prints a line of JSON on what Inspect ranked first.
//
// usage: diagnosis_bench FIRST_SEED SEEDS [CASE]
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>

#include "data/statistics.h"
#include "diagnosis/logging.h"
#include "diagnosis/reference.h"
#include "farstep/inspect.h"
#include "farstep/settings.h"

namespace farstep::bench {
namespace {

using internal::Random;

constexpr double kCleanError = 0.04;
constexpr std::uint64_t kSizingSeed = 1'000'000;
constexpr std::size_t kSizingSeeds = 7;
constexpr int kBisections = 8;

struct Setup {
  Conditions training;
  Conditions test;
};

struct Case {
  std::string name;
  std::optional<Cause> cause;
  std::function<void(Conditions&, double size)> plant;
  // The sizes to search. Equal if the cause has no size, or does not bear on error.
  double least = 0;
  double most = 0;
  bool in_training = true;
  bool in_test = true;

  [[nodiscard]] Setup At(double size) const {
    Setup setup;
    if (in_training) plant(setup.training, size);
    if (in_test) plant(setup.test, size);
    return setup;
  }
};

std::vector<Case> Cases() {
  using C = Conditions;
  return {
      {"clean", {}, [](C&, double) {}},
      {"clean without noise", {}, [](C& c, double) { c.sensor_noise = c.process_factor = 0; }},
      {"instability", Cause::kInstability, [](C& c, double s) { c.negative_damping = s; }, 0.05,
       0.3},
      {"sensor noise", Cause::kSensorNoise, [](C& c, double s) { c.sensor_noise = s; }, 0.02, 0.2},
      {"process noise", Cause::kProcessNoise, [](C& c, double s) { c.process_factor = s; }, 1, 10},
      {"fast sampling", Cause::kFastSampling, [](C& c, double s) { c.rate = std::lround(s); }, 2,
       40},
      {"hidden state", Cause::kHiddenState, [](C& c, double s) { c.hidden_coupling = s; }, 0.002,
       0.2},
      {"action delay", Cause::kActionDelay, [](C& c, double s) { c.shifts[0] = s; }, 0.05, 5},
      {"misaligned rows", Cause::kMisalignedRows, [](C& c, double s) { c.shifts = {-s, -s}; }, 0.05,
       5},
      {"outliers", Cause::kOutliers, [](C& c, double s) { c.outlier_size = s; }, 0.1, 5},
      {"bad log", Cause::kBadLog, [](C& c, double s) { c.odd_gain = 1 - s; }, 0.05, 2},
      {"thin coverage", Cause::kThinCoverage,
       [](C& c, double s) {
         c.logs = 2;
         c.rows = std::lround(1500 / s);
       },
       1, 25, true, false},
      {"test outside training", Cause::kOutsideTraining, [](C& c, double s) { c.amplitude = s; }, 1,
       5, false},
      {"wrapping angle", Cause::kWrappingAngle,
       [](C& c, double) { c.heading = C::Heading::kAngle; }},
      {"quaternion flips", Cause::kQuaternionFlips,
       [](C& c, double) { c.heading = C::Heading::kQuaternion; }},
      {"constant action", Cause::kConstantAction,
       [](C& c, double) { c.policy = C::Policy::kConstant; }},
      {"collinear actions", Cause::kCollinearActions,
       [](C& c, double) { c.policy = C::Policy::kCollinear; }},
      {"feedback action", Cause::kFeedbackAction,
       [](C& c, double) { c.policy = C::Policy::kFeedback; }},
      {"duplicated log", Cause::kDuplicateLog, [](C& c, double) { c.damage = C::Damage::kCopy; }},
      {"gaps", Cause::kGaps, [](C& c, double) { c.damage = C::Damage::kGaps; }},
      {"missing values", Cause::kGaps, [](C& c, double) { c.damage = C::Damage::kBlanks; }},
  };
}

// The median over seeds that no trial uses. A faster log is forecast over the same time.
double Error(const Plant& plant, const Setup& setup) {
  Vector errors;
  for (std::size_t k = 0; k < kSizingSeeds; ++k) {
    const Random random(kSizingSeed + k);
    errors.push_back(ReferenceError(plant, Record(plant, setup.training, random.Fork(0)).data,
                                    Record(plant, setup.test, random.Fork(1)).data,
                                    kHorizon * setup.test.rate));
  }
  std::ranges::sort(errors);
  return errors[errors.size() / 2];
}

double Bisect(double least, double most, const std::function<bool(double)>& enough) {
  for (int k = 0; k < kBisections; ++k) {
    const double middle = std::sqrt(least * most);
    (enough(middle) ? most : least) = middle;
  }
  return most;
}

// Measures its spreads, and gives it the process noise at which the clean error is kCleanError.
Plant Prepared(Plant plant) {
  plant.spread.assign(plant.rest.size(), 1);
  const Dataset data = Record(plant, {.logs = 50, .sensor_noise = 0}, Random(kSizingSeed)).data;
  const internal::Statistics statistics(data.schema, internal::StateSpace(data.schema),
                                        internal::WholeEpisodes(data));
  std::ranges::transform(statistics.columns, plant.spread.begin(), &internal::Moments::deviation);
  plant.process_noise = Bisect(0.002, 0.03, [&](double noise) {
    plant.process_noise = noise;
    return Error(plant, {}) >= kCleanError;
  });
  return plant;
}

double Size(const Plant& plant, const Case& planted, double clean_error) {
  if (planted.least == planted.most) return 0;
  return Bisect(planted.least, planted.most, [&](double size) {
    const Setup setup = planted.At(size);
    // Less damping doubles the error before the system is unstable at all.
    if (planted.cause == Cause::kInstability)
      return Record(plant, setup.training, Random(kSizingSeed)).growth >= 2;
    return Error(plant, setup) >= 2 * clean_error;
  });
}

void RunCase(const Plant& plant, const Case& planted, double clean_error, std::uint64_t first_seed,
             std::uint64_t seeds) {
  const double size = Size(plant, planted, clean_error);
  const Setup setup = planted.At(size);
  std::vector<std::string> firsts;
  for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    const Random random(seed);

    const Inspection inspection =
        Inspect(Record(plant, setup.training, random.Fork(0)).data,
                {.horizon = kHorizon, .test = Record(plant, setup.test, random.Fork(1)).data});
    const std::vector<Finding>& findings = inspection.findings;
    firsts.push_back(findings.empty() ? R"(["none", false])"
                                      : fmt::format(R"(["{}", {}])", Name(findings[0].cause),
                                                    findings[0].alarm));
  }
  fmt::print(
      R"({{"system": "{}", "case": "{}", "cause": "{}", "size": {}, "ratio": {}, "firsts": [{}]}})"
      "\n",
      plant.name, planted.name, planted.cause ? Name(*planted.cause) : "", size,
      size > 0 ? Error(plant, setup) / clean_error : 0, fmt::join(firsts, ", "));
}

}  // namespace
}  // namespace farstep::bench

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): a failure should abort.
  namespace bench = farstep::bench;
  if (count < 3) return 2;
  for (const bench::Plant& raw : bench::Plants()) {
    const bench::Plant plant = bench::Prepared(raw);
    const double clean_error = bench::Error(plant, {});
    for (const bench::Case& planted : bench::Cases()) {
      if (count > 3 && planted.name != words[3]) continue;
      bench::RunCase(plant, planted, clean_error, std::stoull(words[1]), std::stoull(words[2]));
    }
  }
  return 0;
}
