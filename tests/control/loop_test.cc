#include <unistd.h>

#include <filesystem>
#include <set>

#include "base/files.h"
#include "control/fixtures.h"
#include "control/refit.h"
#include "farstep/control_loop.h"

namespace farstep::internal {
namespace {

namespace fs = std::filesystem;
using testing::Each;

// Plant P, rewarded for keeping x at 2. Its equations are not given.
class SystemP : public System {
 public:
  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  void Reset(std::uint64_t seed, std::span<double> state) override {
    seeds.push_back(seed);
    state[0] = x_ = Random(seed).Uniform(-1, 1);
  }
  Transition Step(std::span<const double> action, std::span<double> state) override {
    state[0] = x_ = 0.9 * x_ + 0.5 * action[0];
    return {.reward = -std::pow(x_ - 2, 2)};
  }

  std::vector<std::uint64_t> seeds;

 private:
  SystemInfo info_{"P", {.state = {"x"}, .action = {"u"}, .step = 0.01}, {-1}, {1}, 60};
  double x_ = 0;
};

ControlOptions QuickLearning() {
  return {
      .controller = {.horizon = 8, .samples = 32},
      .episodes = 3,
      .learn = true,
      .learning = {.random_episodes = 3, .learn_episodes = 3, .hidden = {{16}}, .updates = 300}};
}

TEST(ControlTest, TheTrueEquationsSwingThePoleUp) {
  const auto system = MakeSystem("swingup");
  // Hanging still returns 0, and no controller much over 880.
  EXPECT_THAT(Returns(Control(*system, {.episodes = 1}).logs), Each(testing::Gt(830)));
}

TEST(ControlTest, TheSystemsRewardIsFoundByName) {
  const auto system = MakeSystem("pendulum");
  Schema schema = system->info().schema;
  std::ranges::reverse(schema.state);
  // The model holds its state, so each step earns the same.
  Controller controller(ToModel(Unscaled(schema)),
                        {.action_low = {{"*", 0.1}}, .action_high = {{"*", 0.1}}, .horizon = 5},
                        {.system = system.get()});
  double reward = 0;
  system->equations()->Reward(Row{2.5, -1}.data(), Row{0.1}.data(), 1, &reward);
  EXPECT_NEAR(controller.Act(Row{-1, 2.5}).cost, -5 * reward, 1e-12);
}

TEST(ControlTest, ReportsTheRealErrorUnderADelay) {
  SystemP system;
  const ControlResult result =
      Control(system, {.controller = {.fallback = {{"u", 0.25}}, .delay = 2}, .episodes = 1},
              {.model = ToModel(PlantP()), .reference = {{"x", {0, 0, 0, 0, 0, 0, 1}}}});
  const Episode& episode = result.logs.episodes.at(0);
  EXPECT_THAT(std::span(episode.actions).first(2), Each(0.25));
  double square = 0;
  for (std::size_t row = 0; row < 60; ++row)
    square += std::pow(episode.states[row] - (row >= 6), 2);
  EXPECT_NEAR(result.errors.at("x"), std::sqrt(square / 60), 1e-12);
  EXPECT_NEAR(episode.states.back(), 1, 0.05);
  EXPECT_EQ(result.latencies.size(), 60);
}

TEST(ControlTest, RefusesBeforeTheFirstEpisode) {
  SystemP system;
  Ensemble slow = PlantP();
  slow.schema.step = 0.1;
  EXPECT_THAT([&] { (void)Control(system, {}, {.model = ToModel(slow)}); }, Refuses("for 10 Hz"));
  EXPECT_THAT([&] { (void)Control(system, {}); }, Refuses("equations and the reward of \"P\""));
  ControlOptions options = QuickLearning();
  options.controller.target = {{"y", 1}};
  EXPECT_THAT([&] { (void)Control(system, options); }, Refuses("target names \"y\""));
  EXPECT_THAT(system.seeds, testing::IsEmpty());
}

TEST(LearnTest, LearnsTheRewardAndIsScoredOnNewEpisodes) {
  SystemP system;
  ControlOptions options = QuickLearning();
  options.controller.action_rate = {{"u", 0.5}};
  options.learning.learn_episodes = 20;
  options.learning.stop_return = -30;
  const ControlResult result = Control(system, options);
  // Standing still returns about -240, and the best from -1 about -15.
  EXPECT_THAT(Returns(result.logs), Each(testing::Gt(-30)));
  EXPECT_TRUE(result.learning->reached_stop_return);
  EXPECT_EQ(std::set(system.seeds.begin(), system.seeds.end()).size(),
            result.learning->logs.episodes.size() + 3);
  for (const Episode& episode : result.learning->logs.episodes) {
    for (std::size_t row = 1; row < 60; ++row)
      ASSERT_LE(std::abs(episode.actions[row] - episode.actions[row - 1]), 0.5 + 1e-12);
  }
}

TEST(LearnTest, ResumesToTheSameModelOnOtherThreads) {
  SystemP system;
  ControlOptions options = QuickLearning();
  const ControlResult whole = Control(system, options);

  ControlInputs inputs{.checkpoint = fs::path(testing::TempDir()) /
                                     ("farstep-checkpoint-" + std::to_string(getpid()))};
  for (const char* stop : {"episode 1", "episode 3: fitting", "episode 4: controlling"}) {
    inputs.progress = [&](const Progress& progress) {
      if (progress.stage.starts_with(stop)) throw std::domain_error(stop);
    };
    EXPECT_THROW((void)Control(system, options, inputs), std::domain_error);
  }
  inputs.progress = {};
  options.controller.threads = 2;
  const ControlResult resumed = Control(system, options, inputs);
  EXPECT_EQ(resumed.learning->resumed_episodes, 4);
  EXPECT_EQ(resumed.model->ToBytes(), whole.model->ToBytes());
  EXPECT_EQ(Returns(resumed.logs), Returns(whole.logs));

  const auto again = [&] { (void)Control(system, options, inputs); };
  options.controller.seed = 1;
  EXPECT_THAT(again, Refuses(R"(with "0" as seed, and now it is "1")"));
  WriteFileAtomically(inputs.checkpoint, ReadFile(inputs.checkpoint).substr(0, 500));
  EXPECT_THAT(again, Refuses<std::runtime_error>("damaged"));
  fs::remove(inputs.checkpoint);
}

TEST(LearnTest, OnlyTheElitesPlanBeforeAndAfterAReload) {
  Ensemble three = Unscaled({.state = {"x"}, .action = {"u"}});
  three.members.resize(3, three.members[0]);
  Weight(three.members[2], 0, 2, 0) = 100;
  const Model model = KeepElites({three, {0.1, 0.2, 50}});
  EXPECT_EQ(model.ensemble().members.size(), 2);
  for (const Model& each : {model, Model::FromBytes(model.ToBytes())}) {
    Controller controller(each, {.target = {{"x", 1}}, .propagation = Propagation::kTs1});
    EXPECT_THAT(controller.Act(Row{0}).forecast, testing::AllOf(testing::SizeIs(10), Each(0)));
  }
}

TEST(LearnTest, HeldOutRowsNeverReachARefit) {
  const LearnOptions options{.random_episodes = 3, .hidden = {{8}}, .history = 0, .updates = 5};
  Dataset data = FirstOrderLogs();
  // The loss horizon is a sixteenth of the 200 rows.
  GrowthOptions growth{.held_out_one_in = 8};
  growth.recipe.training.loss.horizon = 12;
  const Segments held = SplitByArrival(std::span(data.episodes).first(3), growth).validation;
  ASSERT_FALSE(held.empty());
  data.episodes[held[0].episode - data.episodes.data()].states[held[0].first + 5] = 1000;
  std::optional<Model> model;
  Team team(1);
  Monitor monitor;
  for (std::size_t count = 3; count <= 10; ++count) {
    model = RefitForControl(data.schema, std::span(data.episodes).first(count), model, options,
                            Random(count), team, monitor);
    EXPECT_LT(model->ensemble().highest[0], 5) << "the range of the rows that it trained on";
  }
}

}  // namespace
}  // namespace farstep::internal
