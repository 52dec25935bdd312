
#include "farstep/evaluate.h"

#include "support/logs.h"

namespace farstep::internal {
namespace {

Model Holder(const Dataset& data) { return HoldLast(RandomModel(data, {})); }

TEST(EvaluateTest, CountsWindowsAndNamesShortLogs) {
  const Dataset data = FirstOrderLogs({.lengths = {200, 73, 51, 50, 1}});
  const Scores scores = Evaluate(Holder(data), data, {.horizon = 50});
  EXPECT_EQ(scores.windows, 174);
  EXPECT_EQ(scores.episodes, 3);
  EXPECT_THAT(scores.notes, testing::ElementsAre(testing::HasSubstr("\"log3\", \"log4\"")));
  EXPECT_THAT([&] { (void)Evaluate(Holder(data), data, {.horizon = 200}); },
              Refuses("\"log0\", has 200"));
}

TEST(EvaluateTest, HoldLastOnRampsMatchesTheClosedForm) {
  // Log k climbs by k a row, for k from 1 to 100, so the range is 400 and the error is j k.
  Dataset data{{.state = {"x", "constant"}}};
  for (double k = 1; k <= 100; ++k)
    data.episodes.push_back({.rows = 5, .states = {0, 7, k, 7, 2 * k, 7, 3 * k, 7, 4 * k, 7}});
  const Scores scores = Evaluate(Holder(data), data, {.horizon = 4});
  const double mean_square = 101 * 201 / 6.0;
  const double variance = (100 * 100 - 1) / 12.0;
  for (std::size_t j = 0; j < 4; ++j) {
    const auto error = [&](double k) {
      return std::pow(static_cast<double>(j + 1) * k / 400, 2) / 2;
    };
    EXPECT_NEAR(scores.error.median[j], error(50), 1e-12);
    EXPECT_NEAR(scores.error.p65[j], error(65), 1e-12);
    EXPECT_NEAR(scores.error.p95[j], error(95), 1e-12);
    EXPECT_NEAR(scores.one_step_error.median[j], std::pow(50.0 / 400, 2) / 2, 1e-12);
    EXPECT_NEAR(scores.channels[0].rmse[j], static_cast<double>(j + 1) * std::sqrt(mean_square),
                1e-9);
    EXPECT_NEAR(scores.r2[j], 1 - mean_square / variance, 1e-9);
  }
  EXPECT_NEAR(scores.mean_r2, 1 - mean_square / variance, 1e-9);
  EXPECT_TRUE(std::isnan(scores.channels[1].mean_r2));
  EXPECT_EQ(scores.worst_window.truth[2], 100);
  EXPECT_EQ(scores.median_window.truth[2], 50);
}

TEST(EvaluateTest, AFreeRunScoresLogsOfDifferentLengths) {
  const Dataset data{{.state = {"x"}},
                     {{.rows = 2, .states = {0, 1}}, {.rows = 4, .states = {0, 3, 5, 7}}}};
  const Scores scores = Evaluate(Holder(data), data, {.horizon = kAllSteps});
  EXPECT_THAT(scores.channels[0].rmse, testing::ElementsAre(std::sqrt(5), 5, 7));
  EXPECT_DOUBLE_EQ(scores.channels[0].mean_rmse, std::sqrt((1 + 9 + 25 + 49) / 4.0));
}

TEST(EvaluateTest, AWrappedAngleHasASmallError) {
  const Dataset data{{.state = {"yaw"}, .angles = {{"yaw"}}},
                     {{.rows = 2, .states = {3.10, -3.13}}}};
  EXPECT_NEAR(Evaluate(Holder(data), data, {.horizon = 1}).channels[0].rmse[0], 0.0532, 1e-4);
}

TEST(EvaluateTest, DivergedWindowsAreCountedAndNeverDropped) {
  Dataset data{{.state = {"x"}}};
  for (int k = 0; k < 10; ++k)
    data.episodes.push_back({.rows = 51, .states = Row(51, k < 5 ? 0.5 : 2)});
  // x' = x^2 = ((x + 1)^3 - (x - 1)^3) / 6 - 1/3.
  Dynamics square(data.schema, {.hidden = {2}, .activation = Activation::kCubic, .delta = false});
  square.scaling.feature_gain = square.scaling.target_scale = {1};
  square.scaling.target_center = {-1.0 / 3};
  const std::vector<Layer>& layers = square.step.layers();
  for (const std::size_t unit : {0, 1}) {
    square.step.weight(layers[0], 0, unit) = 1;
    square.step.weight(layers[0], 1, unit) = square.step.weight(layers[1], 1 + unit, 0) =
        unit == 0 ? 1 : -1;
  }
  const Scores scores = Evaluate(ToModel(WholeTask(data, 50).Assemble({square})), data);
  EXPECT_EQ(scores.windows, 10);
  EXPECT_EQ(scores.diverged, 5);
  EXPECT_NEAR(scores.channels[0].rmse[0], std::sqrt((0.25 * 0.25 + 2 * 2) / 2), 1e-6);
  EXPECT_EQ(scores.channels[0].mean_rmse, INFINITY);
  EXPECT_EQ(scores.mean_r2, -INFINITY);
  EXPECT_EQ(scores.error.p65.back(), INFINITY);
  EXPECT_NEAR(scores.error.median.back(), 1.0 / 9, 1e-6);
}

}  // namespace
}  // namespace farstep::internal
