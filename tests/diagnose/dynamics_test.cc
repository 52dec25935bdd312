#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "diagnose/fixtures.h"
#include "farstep/fit.h"

namespace farstep::internal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const LogOptions kLong{.lengths = std::vector<std::size_t>(10, 1000)};

Measurements Measure(const Dataset& data) { return Inspect(data).measurements.value(); }

// Gives row t the action of row t + rows.
void MoveUp(Dataset& data, std::size_t column, int rows) {
  const std::size_t width = data.schema.action.size();
  for (Episode& episode : data.episodes) {
    const std::vector<double> old = episode.actions;
    for (std::size_t row = 0; row < episode.rows; ++row) {
      episode.actions[row * width + column] =
          old[(row + episode.rows + rows) % episode.rows * width + column];
    }
  }
}

TEST(DynamicsTest, CleanLogsGiveTheExactPoleAndNoFinding) {
  const Inspection inspection = Inspect(FirstOrderLogs());
  EXPECT_THAT(inspection.findings, IsEmpty());
  const Measurements& measured = inspection.measurements.value();
  EXPECT_NEAR(measured.poles.at(0).real(), 0.9, 1e-6);
  EXPECT_NEAR(measured.growth.rate, std::log(0.9), 1e-4);
  EXPECT_EQ(measured.growth.trend, Trend::kLevelsOff);
}

TEST(DynamicsTest, SensorNoiseAsLargeAsTheSignalDoesNotBiasThePole) {
  LogOptions options = kLong;
  options.sensor_noise = 1;
  const Inspection inspection = Inspect(Simulate(
      {.state = {"x"}},
      [](const Row& x, const Row&, Random& random) {
        return Row{0.9 * x[0] + std::sqrt(0.19) * random.Normal()};
      },
      options));
  EXPECT_EQ(Alarms(inspection).at(0), "sensor_noise");
  const Measurements& measured = inspection.measurements.value();
  // The standard error of the instrumented estimate is about 0.025.
  EXPECT_NEAR(measured.poles.at(0).real(), 0.9, 0.06);
  EXPECT_NEAR(measured.one_step_poles.at(0).real(), 0.45, 0.04);
  EXPECT_NEAR(measured.channels.at(0).sensor_noise, 1, 0.06);
}

TEST(DynamicsTest, FloorsMatchTheirClosedForms) {
  LogOptions options = kLong;
  options.sensor_noise = 0.05;
  const Inspection inspection = Inspect(ScalarLogs(0.9, 0.06, options));
  EXPECT_EQ(Alarms(inspection).at(0), "process_noise");
  const Measurements& measured = inspection.measurements.value();
  const ChannelNoise& x = measured.channels.at(0);
  EXPECT_NEAR(x.sensor_noise, 0.05, 0.004);
  EXPECT_NEAR(x.process_noise, 0.06, 0.005);
  EXPECT_NEAR(measured.sensor_floor * x.spread, 0.05, 0.005);
  EXPECT_NEAR(measured.process_floor * x.spread, 0.06 / std::sqrt(0.19), 0.015);
  // The variance of a step is 2 (1 - 0.9) times that of x.
  const double step = std::sqrt(0.2 * (0.25 / 3 + 0.06 * 0.06) / 0.19);
  EXPECT_NEAR(measured.snr, step / (0.05 * std::numbers::sqrt2), 0.4);
}

TEST(DynamicsTest, TrendFollowsTheLargestPole) {
  EXPECT_EQ(Measure(ScalarLogs(1, 0.01)).growth.trend, Trend::kGrowsSteadily);
  const Inspection unstable = Inspect(ScalarLogs(1.02, 0.01));
  EXPECT_TRUE(Has(unstable, Cause::kInstability));
  EXPECT_NEAR(unstable.measurements.value().growth.rate, std::log(1.02), 1e-3);
}

TEST(DynamicsTest, ChaosExplodesAtItsLyapunovExponent) {
  // The Henon map, whose exponent is 0.419 although its average linearisation is stable.
  const Inspection inspection =
      Inspect(Simulate({.state = {"x", "y"}},
                       [](const Row& x, const Row&, Random&) {
                         return Row{1 - 1.4 * x[0] * x[0] + x[1], 0.3 * x[0]};
                       },
                       {.lengths = {3000}}));
  EXPECT_EQ(Alarms(inspection).at(0), "instability");
  EXPECT_NEAR(inspection.measurements.value().growth.rate, 0.419, 0.1);
}

TEST(DynamicsTest, GrowthAlongAModelIsThatOfItsPole) {
  const Dataset data = ScalarLogs(0.98, 0);
  const FitResult result = Fit(data, {.threads = 1, .model = ModelKind::kLin});
  EXPECT_NEAR(result.inspection.model_growth.value().rate, std::log(0.98), 1e-3);
  const Inspection other = Inspect(FirstOrderLogs(), {.model = result.model});
  EXPECT_NEAR(other.model_growth.value().rate, std::log(0.98), 1e-3);
}

TEST(DynamicsTest, FastSamplingGetsARateThatMendsIt) {
  // A circle of radius 1 in 1000 rows: the RMS change of a channel is 0.00444 a row, and the noise
  // in it 0.0141. So the ratio reaches 3 at 9.5 rows.
  const double angle = 2 * std::numbers::pi / 1000;
  const Dataset data = Simulate({.state = {"x", "y"}, .step = 0.001},
                                [=](const Row& x, const Row&, Random&) {
                                  return Row{std::cos(angle) * x[0] - std::sin(angle) * x[1],
                                             std::sin(angle) * x[0] + std::cos(angle) * x[1]};
                                },
                                {.lengths = {10'000}, .start = {1, 0}, .sensor_noise = 0.01});
  const Inspection inspection = Inspect(data);
  EXPECT_THAT(Alarms(inspection), ElementsAre("fast_sampling"));
  EXPECT_NEAR(inspection.measurements.value().better_stride.value(), 10, 2);
}

TEST(DynamicsTest, AnUnloggedVelocityIsHiddenStateAndNoDelay) {
  // Poles at 0.9 exp(±0.3i).
  double before = 0;
  const Dataset data =
      Simulate({.state = {"x"}, .action = {"u"}},
               [&](const Row& x, const Row& u, Random&) {
                 return Row{1.8 * std::cos(0.3) * x[0] - 0.81 * std::exchange(before, x[0]) + u[0]};
               },
               {.lengths = {3000}});
  const Inspection inspection = Inspect(data);
  EXPECT_THAT(Alarms(inspection), ElementsAre("hidden_state"));
  const std::complex<double> pole = inspection.measurements.value().poles.at(0);
  EXPECT_NEAR(std::abs(pole), 0.9, 1e-3);
  EXPECT_NEAR(std::arg(pole), 0.3, 1e-3);
}

TEST(DynamicsTest, EachActionHasItsOwnDelay) {
  Dataset data = Simulate(
      {.state = {"x"}, .action = {"a", "b"}},
      [](const Row& x, const Row& u, Random&) { return Row{0.9 * x[0] + 0.5 * (u[0] + u[1])}; });
  MoveUp(data, 1, 3);
  const Inspection inspection = Inspect(data);
  ASSERT_THAT(Alarms(inspection), ElementsAre("action_delay"));
  EXPECT_THAT(inspection.findings[0].evidence, HasSubstr("\"b\" +3"));
  EXPECT_EQ(inspection.measurements.value().actions[0].shift, 0);
  EXPECT_EQ(inspection.measurements.value().actions[1].shift, 3);
}

TEST(DynamicsTest, MovedRowsAreReportedWithTheirSign) {
  for (const int rows : {1, -1, -2}) {
    SCOPED_TRACE(rows);
    Dataset data = FirstOrderLogs({.sensor_noise = 0.01});
    MoveUp(data, 0, rows);
    const Inspection inspection = Inspect(data);
    EXPECT_THAT(Alarms(inspection), ElementsAre(rows > 0 ? "action_delay" : "misaligned_rows"));
    EXPECT_EQ(inspection.measurements.value().actions[0].shift, rows);
    EXPECT_NEAR(inspection.measurements.value().poles.at(0).real(), 0.9, 0.005);
  }
}

TEST(DynamicsTest, FeedbackHidesTheEffectOfTheActionUntilItIsDithered) {
  for (const double dither : {0.0, 0.05, 0.5}) {
    SCOPED_TRACE(dither);
    Dataset data = Simulate(
        {.state = {"x"}, .action = {"u"}}, [=](const Row& x, const Row& u, Random& random) {
          return Row{0.9 * x[0] + 0.5 * (dither * u[0] - x[0]) + 0.1 * random.Normal()};
        });
    for (Episode& episode : data.episodes) {
      for (std::size_t row = 0; row < episode.rows; ++row)
        episode.actions[row] = dither * episode.actions[row] - episode.states[row];
    }
    const Inspection inspection = Inspect(data);
    EXPECT_FALSE(Has(inspection, Cause::kMisalignedRows));
    EXPECT_EQ(Has(inspection, Cause::kFeedbackAction), dither == 0);
    if (dither > 0) continue;
    EXPECT_THAT(inspection.findings[0].title,
                HasSubstr("the action's effect cannot be told from these logs"));
    EXPECT_NEAR(inspection.measurements.value().poles.at(0).real(), 0.4, 0.1);
  }
}

TEST(DynamicsTest, UnitsAndOffsetsChangeNothing) {
  Dataset data = PendulumLogs({.sensor_noise = 0.02});
  const Measurements plain = Measure(data);
  for (Episode& episode : data.episodes) {
    for (std::size_t row = 0; row < episode.rows; ++row) {
      episode.states[2 * row] += 5'300'000;
      episode.states[2 * row + 1] *= 1e-6;
    }
  }
  const Measurements scaled = Measure(data);
  EXPECT_NEAR(scaled.error, plain.error, 1e-4);
  EXPECT_NEAR(std::abs(scaled.poles.at(0)), std::abs(plain.poles.at(0)), 1e-4);
}

}  // namespace
}  // namespace farstep::internal
