#include <gmock/gmock.h>

#include <cmath>

#include "diagnose/fixtures.h"
#include "farstep/load.h"

namespace farstep::internal {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(AuditTest, ARenamedCopyIsCaught) {
  Dataset data = FirstOrderLogs();
  data.episodes.push_back(data.episodes[3]);
  data.episodes.back().name = "again";
  const Inspection inspection = Inspect(data);
  ASSERT_THAT(Alarms(inspection), ElementsAre("duplicate_log"));
  EXPECT_THAT(inspection.findings[0].subjects, ElementsAre("again"));
}

TEST(AuditTest, ACroppedCopyIsCaught) {
  Dataset data = FirstOrderLogs();
  Episode cropped = data.episodes[3];
  cropped.name = "cropped";
  cropped.rows -= 37;
  for (auto* values : {&cropped.states, &cropped.actions})
    values->erase(values->begin(), values->begin() + 37);
  data.episodes.push_back(cropped);
  const Inspection inspection = Inspect(data);
  ASSERT_THAT(Alarms(inspection), ElementsAre("duplicate_log"));
  EXPECT_THAT(inspection.findings[0].evidence, HasSubstr("\"cropped\" is also in \"log3\""));
}

TEST(AuditTest, GapsAndBlanksAreReportedByPlace) {
  const std::vector<double> time = {0, .01, .02, .02, .03, .50, .51, .52, .53, .54};
  const std::vector<double> x = {0, 1, 2, 2, 3, 4, 5, NAN, 7, 8};
  const Inspection inspection =
      Inspect(LoadColumns({{"log", {{"time", time}, {"x", x}}}}, {.state = {"x"}}));
  const auto gaps = std::ranges::find(inspection.findings, Cause::kGaps, &Finding::cause);
  ASSERT_NE(gaps, inspection.findings.end());
  EXPECT_THAT(gaps->title, HasSubstr("3 in all"));
  for (const char* fault : {"repeats", "has a gap", "blank"})
    EXPECT_THAT(gaps->evidence, HasSubstr(fault));
}

TEST(AuditTest, OutliersAreLocatedAndSpoilNoMeasurement) {
  Dataset data = PendulumLogs({.sensor_noise = 0.005});
  const double pole = std::abs(Inspect(data).measurements.value().poles.at(0));
  data.episodes[2].states[2 * 70] += 1.5;
  for (const std::size_t row : {100, 101, 102}) data.episodes[5].states[2 * row] = -9999;
  const Inspection inspection = Inspect(data);
  ASSERT_EQ(Alarms(inspection).at(0), "outliers");
  EXPECT_THAT(inspection.findings[0].evidence, HasSubstr("On 4 of 2000 rows"));
  EXPECT_THAT(inspection.findings[0].evidence, HasSubstr("row 100 of \"log5\""));
  EXPECT_NEAR(std::abs(inspection.measurements.value().poles.at(0)), pole, 0.005);
}

TEST(AuditTest, ImpactsAreNoOutliers) {
  const Dataset data = Simulate({.state = {"height", "speed"}},
                                [](const Row& x, const Row&, Random&) {
                                  return x[0] + 0.01 * x[1] < 0
                                             ? Row{x[0], -x[1]}
                                             : Row{x[0] + 0.01 * x[1] - 0.0005, x[1] - 0.1};
                                },
                                {.lengths = {2000}, .start = {1, 0}, .sensor_noise = 0.001});
  EXPECT_FALSE(Has(Inspect(data), Cause::kOutliers));
}

TEST(AuditTest, ALogWithAReversedMotorIsNamedAndSetAside) {
  Dataset data = FirstOrderLogs({.sensor_noise = 0.01});
  for (double& action : data.episodes[6].actions) action = -action;
  const Inspection inspection = Inspect(data);
  ASSERT_THAT(Alarms(inspection), ElementsAre("bad_log"));
  EXPECT_THAT(inspection.findings[0].subjects, ElementsAre("log6"));
  EXPECT_LT(inspection.measurements.value().error, 0.02);
}

TEST(AuditTest, ConstantAndCollinearActionsAreNamed) {
  Dataset data =
      Simulate({.state = {"x"}, .action = {"a", "b", "sum", "idle"}},
               [](const Row& x, const Row& u, Random&) { return Row{0.9 * x[0] + u[0] - u[1]}; });
  for (Episode& episode : data.episodes) {
    for (std::size_t row = 0; row < episode.rows; ++row) {
      double* u = &episode.actions[4 * row];
      u[2] = u[0] + u[1];
      u[3] = 9.81;
    }
  }
  const Inspection inspection = Inspect(data);
  ASSERT_THAT(Alarms(inspection), ElementsAre("constant_action", "collinear_actions"));
  EXPECT_THAT(inspection.findings[0].subjects, ElementsAre("idle"));
  EXPECT_THAT(inspection.findings[1].subjects, ElementsAre("sum"));
}

TEST(AuditTest, ARampLeavesTwoFifthsUncovered) {
  const Inspection inspection = Inspect(
      Simulate({.state = {"x"}}, [](const Row& x, const Row&, Random&) { return Row{x[0] + 1}; },
               {.lengths = {1001}}));
  EXPECT_DOUBLE_EQ(inspection.uncovered_share, 0.4);
  EXPECT_THAT(Alarms(inspection), Contains("thin_coverage"));
}

TEST(AuditTest, OnlyTestLogsThatLeaveTheTrainingDataAreFlagged) {
  Dataset test = FirstOrderLogs({.seed = 1});
  EXPECT_THAT(Alarms(Inspect(FirstOrderLogs(), {.test = test})), IsEmpty());
  for (double& state : test.episodes[4].states) state += 10;
  const Inspection inspection = Inspect(FirstOrderLogs(), {.test = test});
  ASSERT_THAT(Alarms(inspection), ElementsAre("outside_training"));
  EXPECT_THAT(inspection.findings[0].evidence, HasSubstr("\"log4\""));
}

TEST(AuditTest, ShortOrStillLogsAreAuditedWithoutMeasurements) {
  for (const Dataset& data :
       {FirstOrderLogs({.lengths = {1}}), FirstOrderLogs({.lengths = {2, 9, 1}}),
        Simulate({.state = {"x"}}, [](const Row& x, const Row&, Random&) { return x; })}) {
    const Inspection inspection = Inspect(data, {.test = data});
    EXPECT_FALSE(inspection.measurements);
    EXPECT_THAT(inspection.notes, ElementsAre(HasSubstr("were not measured")));
  }
}

TEST(AuditTest, LogsOfAnyLengthsGiveFiniteMeasurements) {
  Random random(0);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<std::size_t> lengths(1 + random.Below(40));
    const std::size_t longest = 2 + random.Below(seed % 2 == 0 ? 12 : 120);
    for (std::size_t& rows : lengths) rows = 1 + random.Below(longest);
    Dataset data = MixedLogs({.lengths = lengths, .seed = seed});
    for (Episode& episode : data.episodes) {
      std::ranges::rotate(episode.actions, episode.actions.begin() + 2 * (seed % 3 % episode.rows));
      episode.actions.back() = NAN;
    }
    const Inspection inspection =
        Inspect(data, {.horizon = 1 + random.Below(60), .test = MixedLogs({.lengths = {longest}})});
    if (!inspection.measurements) continue;
    const Measurements& measured = *inspection.measurements;
    EXPECT_TRUE(std::isfinite(measured.error + measured.sensor_floor + measured.process_floor +
                              measured.growth.rate));
    EXPECT_FALSE(measured.poles.empty());
  }
}

TEST(AuditTest, BadOptionsAreRefused) {
  EXPECT_THAT([] { (void)Inspect(FirstOrderLogs(), {.horizon = 0}); }, Refuses("horizon is 0"));
  EXPECT_THAT([] { (void)Inspect(FirstOrderLogs(), {.test = PendulumLogs()}); }, Refuses("\"x\""));
}

}  // namespace
}  // namespace farstep::internal
