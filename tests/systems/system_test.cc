#include "farstep/system.h"

#include <cmath>

#include "farstep/model_episodes.h"
#include "support/logs.h"
#include "systems/pendulum.h"

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

// x grows by the action from 0, and ends at x >= 3.
class Counter : public System {
 public:
  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  void Reset(std::uint64_t /*seed*/, std::span<double> state) override { state[0] = x_ = 0; }
  Transition Step(std::span<const double> action, std::span<double> state) override {
    state[0] = x_ += action[0];
    return {.reward = std::sqrt(x_), .terminated = x_ >= 3};
  }

 private:
  SystemInfo info_{"counter", {.state = {"x"}, .action = {"u"}}, {-1}, {1}};
  double x_ = 0;
};

Episode RunCounter(double action, int steps) {
  Counter counter;
  const auto policy = [&](auto /*state*/, std::span<double> chosen) { chosen[0] = action; };
  return farstep::Simulate(counter, {.episodes = 1, .steps = steps, .policy = policy}).episodes[0];
}

TEST(SimulateTest, EpisodesEndAsTheSystemSaysAndActionsKeepTheirBounds) {
  const Episode ended = RunCounter(7, 10);
  EXPECT_THAT(ended.states, ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(ended.actions, ElementsAre(1, 1, 1, testing::IsNan()));
  EXPECT_THAT(ended.outputs, ElementsAre(1, std::sqrt(2), std::sqrt(3), testing::IsNan()));
  EXPECT_EQ(ended.ending, Episode::Ending::kTerminated);
  EXPECT_EQ(RunCounter(1, 2).ending, Episode::Ending::kTimedOut);
  EXPECT_THAT([] { RunCounter(-1, 2); }, Refuses<std::runtime_error>("row 1 of episode 0"));
  EXPECT_THAT([] { RunCounter(1, 0); }, Refuses("1 or more"));
}

TEST(SimulateTest, ThePendulumsLogsFollowItsEquationsAndTheSeed) {
  const auto logs = [](std::uint64_t seed) {
    return farstep::Simulate(*MakeSystem("pendulum"), {.episodes = 2, .steps = 5, .seed = seed})
        .episodes;
  };
  const Episode episode = logs(1)[1];
  EXPECT_EQ(episode.states, logs(1)[1].states);
  EXPECT_NE(episode.states, logs(2)[1].states);
  EXPECT_NE(episode.states, logs(1)[0].states);
  EXPECT_NEAR(StepPendulum({episode.states[6], episode.states[7]}, episode.actions[3]).rate,
              episode.states[9], 1e-12);
}

TEST(ModelEpisodesTest, AnEpisodeIsTheModelsForecastWhateverItsNeighbourDoes) {
  const Dataset data = MixedLogs({.lengths = {40}});
  const Model model = RandomModel(data, {.hidden = {6}, .hidden_state = 2, .history = 3}, 2);
  const Query query = FirstWindow(data, 4, 10);
  const Forecast expected = model.Predict(query);
  ModelEpisodes episodes(model, data, {.count = 2});
  for (std::size_t j = 0; j < 10; ++j) {
    episodes.Step(Row{1, -1, query.actions[2 * (3 + j)], query.actions[2 * (3 + j) + 1]});
    if (j % 3 == 0) episodes.Reset(0, j);
    EXPECT_THAT(
        episodes.states().last(7),
        Pointwise(DoubleNear(1e-9), Row(&expected.states[7 * j], &expected.states[7 * j] + 7)));
    EXPECT_NEAR(episodes.outputs()[1], expected.outputs[j], 1e-9);
  }
  EXPECT_THAT([&] { ModelEpisodes(model, MixedLogs({.lengths = {4}})); }, Refuses("5 rows"));
}

}  // namespace
}  // namespace farstep::internal
