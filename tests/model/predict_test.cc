#include <set>
#include <thread>

#include "data/statistics.h"
#include "farstep/tracker.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

const Form kFiltered{.hidden = {9},
                     .activation = Activation::kTanh,
                     .linear_path = true,
                     .hidden_state = 2,
                     .history = 3};

// Members x' = x + drift + noise.
Model Drifters(const Row& drifts, double deviation = 0) {
  const Dataset data = FirstOrderLogs();
  std::vector<Dynamics> members;
  for (const double drift : drifts) {
    Dynamics& member = members.emplace_back(data.schema, Form{.gaussian = deviation > 0});
    member.scaling.target_center = {drift};
    member.scaling.target_scale = {deviation};
    member.sensor_variance = {100};
    member.scaling.feature_gain = {1};
  }
  return ToModel(WholeTask(data).Assemble(members));
}

Row Ends(const Model& model, Propagation propagation, std::size_t horizon) {
  constexpr std::size_t kWindows = 4000;
  const Forecast forecast =
      model.Predict({kWindows, 1, horizon, Row(kWindows), Row(kWindows * horizon)}, {propagation});
  Row ends;
  for (std::size_t w = 1; w <= kWindows; ++w) ends.push_back(forecast.states[w * horizon - 1]);
  return ends;
}

Moments Summary(const Row& values) {
  Moments moments;
  for (const double value : values) moments.Add(value);
  return moments;
}

TEST(PropagationTest, ExpectationAveragesAndSamplesPickMembers) {
  const Model model = Drifters({1, -1});
  EXPECT_THAT(Ends(model, Propagation::kExpectation, 16), testing::Each(0));
  const Row fixed = Ends(model, Propagation::kTsInfinity, 16);
  EXPECT_EQ(std::set(fixed.begin(), fixed.end()), std::set({-16.0, 16.0}));
  // A fair random walk of 16 steps. The variance of 4000 draws is good to 2.2%.
  EXPECT_NEAR(Summary(Ends(model, Propagation::kTs1, 16)).variance(), 16, 1.5);
}

TEST(PropagationTest, SamplesAddProcessNoiseAndNoSensorNoise) {
  EXPECT_NEAR(Summary(Ends(Drifters({0}, 0.5), Propagation::kTs1, 16)).variance(), 4, 0.4);
}

TEST(PredictTest, AnExceptionFromThePollEndsALongForecast) {
  const Model model = RandomModel(FirstOrderLogs(), {.hidden = {2048, 2048}});
  constexpr std::size_t kWindows = 64;
  constexpr std::size_t kSteps = 50'000;
  const std::vector<double> zeros(kWindows * kSteps);
  const auto caller = std::this_thread::get_id();
  const auto poll = [&] {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    throw std::domain_error("enough");
  };
  const Query query{kWindows, 1, kSteps, std::span(zeros).first(kWindows), zeros};
  EXPECT_THROW(static_cast<void>(model.Predict(query, {.threads = 2, .poll = poll})),
               std::domain_error);
}

TEST(PredictTest, ABatchEqualsItsWindowsAtAnyThreadCount) {
  const Dataset data = MixedLogs();
  const Model model = RandomModel(data, kFiltered, 3);
  Row states;
  Row actions;
  Row expected;
  for (std::size_t w = 0; w < 30; ++w) {
    const auto past = std::span(data.episodes[0].states).subspan(w * 7, 4 * 7);
    const auto inputs = std::span(data.episodes[0].actions).subspan(w * 2, 8 * 2);
    states.insert(states.end(), past.begin(), past.end());
    actions.insert(actions.end(), inputs.begin(), inputs.end());
    std::ranges::copy(model.Predict({1, 4, 5, past, inputs}).states, std::back_inserter(expected));
  }
  const Row alone = model.Predict({30, 4, 5, states, actions}, {.threads = 1}).states;
  EXPECT_THAT(alone, Pointwise(DoubleNear(1e-9), expected));
  EXPECT_EQ(model.Predict({30, 4, 5, states, actions}, {.threads = 3}).states, alone);
}

TEST(PredictTest, StatesAfterTheStartAreNeverRead) {
  Dataset data = MixedLogs();
  const Model model = RandomModel(data, kFiltered);
  const Row expected = model.Predict(data, 10, 20)[1].states;
  for (Episode& episode : data.episodes) {
    std::fill(episode.states.begin() + 11 * 7, episode.states.end(), std::nan(""));
    std::ranges::fill(episode.outputs, std::nan(""));
  }
  EXPECT_EQ(model.Predict(data, 10, 20)[1].states, expected);
  EXPECT_EQ(model.Predict(data, 10, kAllSteps)[1].horizon, 29);
  EXPECT_THAT([&] { (void)model.Predict(data, 10, 30); }, Refuses("has 40 rows"));
}

TEST(PredictTest, OutputsOfALogShareTheRowOfTheirState) {
  Dataset data = MixedLogs({.lengths = {6}});
  const Model model = RandomModel(data, {.hidden = {8}});
  const Row by_action = model.Predict(FirstWindow(data, 1, 6)).outputs;
  EXPECT_EQ(model.Predict(data, 0, 5)[0].outputs, Row(by_action.begin() + 1, by_action.end()));
  data.episodes[0].actions.back() = std::nan("");
  EXPECT_TRUE(std::isnan(model.Predict(data, 0, 5)[0].outputs.back()));
}

TEST(PredictTest, MatchesColumnsByNameAndRefusesAnotherRate) {
  Dataset data = PendulumLogs({.lengths = {20}});
  data.schema.step = 0.01;
  const Model model = RandomModel(data, {.hidden = {8}});
  Dataset swapped = data;
  std::swap(swapped.schema.state[0], swapped.schema.state[1]);
  for (std::size_t i = 0; i < 40; i += 2)
    std::swap(swapped.episodes[0].states[i], swapped.episodes[0].states[i + 1]);
  EXPECT_EQ(model.Predict(swapped, 3, 5)[0].states, model.Predict(data, 3, 5)[0].states);
  swapped.schema.step = 0.02;
  EXPECT_THAT([&] { (void)model.Predict(swapped, 3, 5); },
              Refuses("at 50 Hz, but the model is for 100 Hz"));
}

TEST(PredictTest, FlagsInputsOutsideTheTrainingDataAndRefusesBadOnes) {
  const Model model = Drifters({0});
  const Forecast forecast = model.Predict({3, 1, 1, Row{0, 50, 0}, Row{0, 0, 1.5}});
  EXPECT_THAT(forecast.outside, testing::ElementsAre(std::nullopt, 0, 1));
  EXPECT_THAT([&] { (void)model.Predict({1, 1, 2, Row{0}, Row{0}}); },
              Refuses("actions has 1 values"));
  EXPECT_THAT([&] { (void)model.Predict({1, 1, 1, Row{std::nan("")}, Row{0}}); },
              Refuses("column \"x\""));
}

TEST(PredictTest, WithoutActionsOnlyTheSizeLimitsTheHorizon) {
  const Dataset data{{.state = {"x"}}, {{.rows = 2, .states = {1, 2}}}};
  const Model model = RandomModel(data, {});
  EXPECT_EQ(model.Predict(data, 1, 30)[0].states.back(), 32);
  EXPECT_THAT([&] { (void)model.Predict(data, 1, 2'000'000'000); }, Refuses("over the limit"));
}

TEST(TrackerTest, RowByRowEqualsPredictForAnyLengthOfPast) {
  const Dataset data = MixedLogs();
  const Model model = RandomModel(data, kFiltered, 2);
  const std::span<const double> states = data.episodes[0].states;
  const std::span<const double> actions = data.episodes[0].actions;
  Tracker tracker(model);
  for (std::size_t past = 1; past <= 4; ++past) {
    tracker.Reset();
    Row forecast;
    for (std::size_t row = 0; row < past + 5; ++row) {
      if (row < past) tracker.Observe(states.subspan(row * 7, 7));
      tracker.Step(actions.subspan(row * 2, 2));
      if (row + 1 >= past) std::ranges::copy(tracker.state(), std::back_inserter(forecast));
    }
    EXPECT_EQ(forecast, model.Predict(FirstWindow(data, past, 6)).states);
  }
}

}  // namespace
}  // namespace farstep::internal
