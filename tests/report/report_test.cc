#include "farstep/report.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "report/json.h"
#include "systems/pendulum.h"

namespace farstep {
namespace {

using internal::Json;
using testing::HasSubstr;
using testing::Not;

Scores ScoresWithError(const std::string& name, double rmse, std::size_t horizon = 50) {
  return {.name = name,
          .horizon = horizon,
          .windows = 10,
          .episodes = 2,
          .r2 = std::vector(horizon, 1 - rmse),
          .mean_r2 = 1 - rmse,
          .channels = {{"x", std::vector(horizon, rmse), rmse, 1 - rmse}}};
}

// A real model with a step of 0.02 s, under scores that are made up.
FitResult ResultWithError(double rmse) {
  const Dataset data = internal::SimulatePendulum(10, 100, 0);
  return {.model = Fit(data, {.horizon = 50, .model = ModelKind::kZero}).model,
          .scored_on = "test",
          .scores = ScoresWithError("model", rmse),
          .baselines = {ScoresWithError("hold-last", 0.5)}};
}

TEST(VerdictTest, ComparesWithHoldLast) {
  const std::string verdict = Verdict(ResultWithError(0.125));
  EXPECT_THAT(verdict, HasSubstr("after 50 steps (1 s), on test data (10 windows from 2 logs)"));
  EXPECT_THAT(verdict, testing::ContainsRegex("x +0.125 +0.5\n"));
  EXPECT_THAT(verdict, HasSubstr("25% of hold-last's"));
  EXPECT_THAT(verdict, Not(HasSubstr("no skill")));
  EXPECT_THAT(verdict, Not(HasSubstr("optimistic")));
  EXPECT_THAT(Verdict(ResultWithError(0.49)), HasSubstr("no skill over hold-last"));
}

TEST(VerdictTest, CountsDivergedWindowsAndGivesNoMean) {
  FitResult result = ResultWithError(INFINITY);
  result.scores.diverged = 5;
  EXPECT_THAT(Verdict(result), HasSubstr("5 of 10 diverged"));
  EXPECT_THAT(Verdict(result), Not(HasSubstr("of hold-last's")));
  const Json scores = Json::parse(SummaryJson(result))["scores"];
  EXPECT_EQ(scores["diverged"], 5);
  EXPECT_TRUE(scores["mean_r2"].is_null());
  EXPECT_TRUE(scores["channels"][0]["rmse"][0].is_null());
}

TEST(VerdictTest, StatesTheTrustedHorizonOrThatItIsUnknown) {
  FitResult result = ResultWithError(0.1);
  EXPECT_THAT(Verdict(result), HasSubstr("too little data to say"));
  result.trust = {.channels = {{"x", 0.05, true, 37}}, .steps = 37, .checked_steps = 50, .logs = 8};
  EXPECT_THAT(Verdict(result), HasSubstr("x stays within 0.05 for 37 steps (0.74 s) in 90% of "
                                         "windows, checked on 8 unseen logs."));
  result.trust.checked_steps = 37;
  EXPECT_THAT(Verdict(result), HasSubstr("for at least 37 steps"));
  result.trust.channels[0].steps = 0;
  EXPECT_THAT(Verdict(result), HasSubstr("does not stay within 0.05 for even one step"));
}

TEST(VerdictTest, AdmitsWhatWeakensTheScores) {
  FitResult result = ResultWithError(0.2);
  result.scored_on = "validation";
  result.stop_reason = StopReason::kTimeLimit;
  result.baselines.push_back(ScoresWithError("linear", 0.1));
  result.notes = {"First.", "Second."};
  result.scores.notes = {"Second.", "Third."};
  const std::string verdict = Verdict(result);
  EXPECT_THAT(verdict, HasSubstr("on validation data, which the fit has seen"));
  EXPECT_THAT(verdict, HasSubstr("reached its time limit"));
  EXPECT_THAT(verdict, HasSubstr("The linear baseline did better"));
  EXPECT_THAT(verdict, testing::EndsWith("Note: First.\nNote: Second.\nNote: Third.\n"));
}

TEST(ReportTest, UsersTextStaysData) {
  FitResult result = ResultWithError(0.1);
  result.notes = {"</script><b>{{plotly}}<!--\xff"};
  const std::string page = ReportHtml(result);
  const std::size_t begin = page.find('>', page.find("<script id=\"data\"")) + 1;
  const std::string data = page.substr(begin, page.find('<', begin) - begin);
  EXPECT_EQ(Json::parse(data)["notes"][0], "</script><b>{{plotly}}<!--\uFFFD");
}

TEST(ReportTest, StaysSmallWithManyChannelsAndSteps) {
  FitResult result = ResultWithError(0.1);
  const std::size_t base = ReportHtml(result).size();
  result.scores = ScoresWithError("model", 0.123456789, 30'000);
  result.scores.channels.resize(200, result.scores.channels.front());
  EXPECT_LT(ReportHtml(result).size(), base + 200'000);
  EXPECT_LT(SummaryJson(result).size(), 500'000U);
  EXPECT_THAT(Verdict(result), HasSubstr("the worst 12 of 200 channels"));
}

TEST(ThinTest, KeepsBothEndsInOrder) {
  EXPECT_THAT(internal::Thin(3, 20), testing::ElementsAre(0, 1, 2));
  for (const std::size_t count : {21, 22, 39, 30'000}) {
    const auto indices = internal::Thin(count, 20);
    ASSERT_EQ(indices.size(), 20U);
    EXPECT_EQ(indices.front(), 0U);
    EXPECT_EQ(indices.back(), count - 1);
    EXPECT_EQ(std::ranges::adjacent_find(indices, std::greater_equal()), indices.end());
  }
}

}  // namespace
}  // namespace farstep
