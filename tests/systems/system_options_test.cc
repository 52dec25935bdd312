// Noise, rates, batches and the logging options, on the built-in systems.
#include <cmath>

#include "farstep/system.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

Episode FirstEpisode(const std::string& name, const SystemOptions& options,
                     SimulateOptions logging = {}) {
  logging.episodes = 1;
  return farstep::Simulate(*MakeSystem(name, options), logging).episodes[0];
}

// The root mean square difference in one column.
double Spread(const Episode& a, const Episode& b, std::size_t column) {
  double sum = 0;
  for (std::size_t i = column; i < a.states.size(); i += a.states.size() / a.rows) {
    sum += std::pow(a.states[i] - b.states[i], 2);
  }
  return std::sqrt(sum / a.rows);
}

TEST(EquationsTest, EachLaneIsTheSystemsOwnStep) {
  constexpr std::size_t kLanes = 19;  // Leaves a partial vector on every target.
  for (const char* name :
       {"pendulum", "swingup", "cartpole", "quadrotor", "statespace", "lorenz", "integrator"}) {
    SCOPED_TRACE(name);
    const auto system = MakeSystem(name, {.process_noise = {0}});
    const std::size_t n = system->info().schema.state.size();
    const std::size_t m = system->info().schema.action.size();
    const Dataset data = farstep::Simulate(*system, {.episodes = kLanes, .steps = 1, .dither = 1});
    Row states(n * kLanes);
    Row actions(m * kLanes);
    Row rewards(kLanes);
    for (std::size_t l = 0; l < kLanes; ++l) {
      for (std::size_t c = 0; c < n; ++c) states[c * kLanes + l] = data.episodes[l].states[c];
      for (std::size_t k = 0; k < m; ++k) actions[k * kLanes + l] = data.episodes[l].actions[k];
    }
    system->equations()->Advance(states.data(), actions.data(), kLanes);
    system->equations()->Reward(states.data(), actions.data(), kLanes, rewards.data());
    for (std::size_t l = 0; l < kLanes; ++l) {
      const Episode& log = data.episodes[l];
      for (std::size_t c = 0; c < n; ++c)
        EXPECT_NEAR(states[c * kLanes + l], log.states[n + c], 1e-12);
      EXPECT_NEAR(rewards[l], log.outputs.empty() ? 0 : log.outputs[0], 1e-12);
    }
  }
}

TEST(SensorNoiseTest, HasItsSizeAndLeavesTheMotionAndTheRewardAlone) {
  const Episode clean = FirstEpisode("swingup", {});
  const Episode noisy =
      FirstEpisode("swingup", {.sensor_noise = {0.048, 0, 0, 0, 0}, .sensor_noise_share = {0.01}});
  const Row expected{0.06, 0.02, 0.02, 0.1, 0.2};
  for (std::size_t c = 0; c < 5; ++c) EXPECT_NEAR(Spread(clean, noisy, c) / expected[c], 1, 0.08);
  EXPECT_THAT(noisy.outputs, Pointwise(testing::NanSensitiveDoubleEq(), clean.outputs));
}

TEST(SensorNoiseTest, AShareIsOfTheRangeInAPilotOrInTheLogs) {
  Dataset data = farstep::Simulate(*MakeSystem("lorenz"));
  const Episode clean = data.episodes[0];
  const Row ranges = StateRanges(data);
  const SystemOptions options{.sensor_noise_share = {0.05}, .clean_start = true};
  AddSensorNoise(data, options, 1);
  for (const Episode& noisy : {data.episodes[0], FirstEpisode("lorenz", options)}) {
    for (std::size_t c = 0; c < 3; ++c)
      EXPECT_NEAR(Spread(clean, noisy, c) / ranges[c], 0.05, 0.005);
    EXPECT_EQ(noisy.states[0], clean.states[0]);
  }
  const Dataset known{{.state = {"a", "b"}}, {{.rows = 3, .states = {1, 5, -2, 5, 0, 5}}}};
  EXPECT_THAT(StateRanges(known), testing::ElementsAre(3, 0));
}

TEST(ProcessNoiseTest, BuildsUpAlikeAtAnyRate) {
  for (const auto& [shape, variance] :
       {std::pair{NoiseShape::kNormal, 1.0}, {NoiseShape::kUniform, 1 / 3.0}}) {
    for (const double rate : {2.0, 10.0}) {
      const auto system = MakeSystem(
          "integrator",
          {.process_noise = {0, 0.1}, .process_noise_shape = shape, .sample_rate = rate});
      double sum = 0;
      const Dataset data = farstep::Simulate(*system, {.episodes = 1000});
      for (const Episode& log : data.episodes) {
        sum += std::pow(log.states.back() - log.states[1] - 10 * log.actions[0], 2);
      }
      EXPECT_NEAR(sum / 1000 / variance, 1, 0.15);  // 100 of its own steps, each of 0.1^2.
    }
  }
}

TEST(SampleRateTest, ASlowerRateSamplesTheSameMotion) {
  const SimulateOptions pushed{.policy = [](auto /*state*/, auto action) { action[0] = 0.1; }};
  for (const auto& [name, rate] : {std::pair{"swingup", 25.0}, {"statespace", 0.25}}) {
    const Episode usual = FirstEpisode(name, {}, pushed);
    const Episode slow = FirstEpisode(name, {.sample_rate = rate}, pushed);
    ASSERT_EQ(4 * (slow.rows - 1), usual.rows - 1);
    EXPECT_NEAR(slow.states.back(), usual.states.back(), 1e-9);
    EXPECT_NEAR(slow.outputs[20] / usual.outputs[83], 4, 0.5);
  }
}

TEST(LoggingTest, TheAuthorsRowsHoldTheActionThatLedToThem) {
  const Episode plain = FirstEpisode("statespace", {}, {.steps = 3});
  const Episode theirs =
      FirstEpisode("statespace", {}, {.steps = 3, .late_actions = true, .drop_first_row = true});
  EXPECT_EQ(theirs.states, Row(plain.states.begin() + 3, plain.states.end()));
  EXPECT_EQ(theirs.actions, Row(plain.actions.begin(), plain.actions.end() - 1));
}

TEST(LoggingTest, FailedEpisodesAreRedrawnAndControllersAreRebuilt) {
  const auto system = MakeSystem("quadrotor", {.sensor_noise = {0.01}});
  SimulateOptions options{.seed = 2, .dither = 0.4, .late_actions = true, .drop_first_row = true};
  const Dataset data = farstep::Simulate(*system, options);
  for (const Episode& episode : data.episodes) EXPECT_EQ(episode.rows, 500);
  EXPECT_THAT(data.notes, testing::ElementsAre(testing::HasSubstr("left out")));
  Row action(4);
  RebuildControllers(*system, options, data)[9](std::span(data.episodes[9].states).first(9),
                                                action);
  EXPECT_THAT(action, Pointwise(DoubleNear(0),
                                Row(&data.episodes[9].actions[0], &data.episodes[9].actions[4])));
  options.redraw = false;
  EXPECT_EQ(farstep::Simulate(*system, options).episodes.back().name, "9");
  options.seed = 3;
  EXPECT_THAT([&] { (void)RebuildControllers(*system, options, data); }, Refuses("Give the seed"));
}

TEST(SystemOptionsTest, MistakesAreExplained) {
  const auto with = [](const char* name, const SystemOptions& options,
                       const SimulateOptions& logging = {}) {
    return [=] { FirstEpisode(name, options, logging); };
  };
  EXPECT_THAT(with("swingup", {.parameters = {{"pole", "1"}}}), Refuses("It takes none"));
  EXPECT_THAT(with("statespace", {.parameters = {{"dimension", "2.5"}}}), Refuses("whole number"));
  EXPECT_THAT(with("statespace", {.parameters = {{"pole", "nan"}}}), Refuses("a number from"));
  EXPECT_THAT(with("statespace", {.parameters = {{"redrawn", "1"}}}), Refuses("true or false"));
  EXPECT_THAT(with("lorenz", {.parameters = {{"start_low", "11"}}}), Refuses("start_high"));
  EXPECT_THAT(with("lorenz", {.sensor_noise = {1, 2}}), Refuses("each of the 3 states"));
  EXPECT_THAT(with("lorenz", {.process_noise = {-1}}), Refuses("not negative"));
  EXPECT_THAT(with("lorenz", {.sample_rate = 0}), Refuses("20 Hz"));
  EXPECT_THAT(with("scalar", {.sample_rate = 2}), Refuses("such as 1"));
  EXPECT_THAT(with("swingup", {}, {.controller = ActionSource::kOwn}), Refuses("no controller"));
  EXPECT_THAT(with("swingup", {}, {.steps = 2'000'000'000}), Refuses("Give fewer"));
  EXPECT_THAT(with("cartpole", {.process_noise = {10}}), Refuses<std::runtime_error>("redraw off"));
}

}  // namespace
}  // namespace farstep::internal
