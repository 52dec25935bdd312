#include "rl/rollouts.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <memory>
#include <vector>

#include "model/ensemble.h"
#include "rl/agent.h"

namespace farstep::internal {
namespace {

const Schema kSchema{.state = {"x"}, .action = {"u"}};
constexpr std::size_t kLanes = RolloutBlock::kLanes;

// x' = x + change, with process noise of that deviation if it has a Gaussian head.
Dynamics Drift(double change, const Form& form = {}, double deviation = 0) {
  Dynamics member(kSchema, form);
  member.scaling.target_center[0] = change;
  member.scaling.target_scale[0] = deviation;
  return member;
}

Model ModelOf(std::vector<Dynamics> members) {
  Ensemble ensemble = NoFilter(kSchema).ensemble();
  ensemble.members = std::move(members);
  return ToModel(ensemble);
}

// Holds x, and corrects it by that share of each innovation.
Model Smoother(float gain) {
  Dynamics member = Drift(0, {.history = 30});
  member.scaling.innovation_scale[0] = 1;
  member.corrector.weight(member.corrector.layers()[0], 0, 0) = gain;
  return ModelOf({member});
}

Episode Logged(const std::vector<double>& states, Episode::Ending ending = {}) {
  const std::vector<double> ones(states.size(), 1);
  return {
      .rows = states.size(), .states = states, .actions = ones, .outputs = ones, .ending = ending};
}

// Rollouts of 10 from x = 0, where the logs count up to 3 and terminate, for a reward of 1 a step.
class RolloutTest : public testing::Test {
 protected:
  RolloutSums Imagine(const Model& model, double penalty = 0) {
    Agent agent(Actor(kSchema, {4}), {}, 3, Random(0));
    for (const double& x : episode.states) agent.moments.Add(&x);
    agent.moments.Publish();
    World world{model, {}, Outcomes(agent.real.layout(), Random(1))};
    Team team(1);
    world.innovation = AppendFiltered(agent.actor, model, {&episode, 1}, agent.real, team, {});
    world.outcomes.Train(agent.real, agent.actor.scale, 300, Random(2), team, {});
    const WindowIndex starts({{&episode, 0, 2}}, 1, 1);
    rows.clear();
    return RolloutBlock(world, agent.actor, starts, penalty).Run(1, 10, Random(3), rows);
  }

  Episode episode = Logged({0, 1, 2, 3}, Episode::Ending::kTerminated);
  std::vector<float> rows;
};

TEST_F(RolloutTest, EndsWhereItTerminates) {
  const RolloutSums sums = Imagine(ModelOf({Drift(1)}));
  EXPECT_EQ(sums.steps, 3);
  EXPECT_EQ(sums.reward, 3);
  ASSERT_EQ(rows.size(), 15);
  EXPECT_EQ(std::vector(rows.begin() + 6, rows.begin() + 10), (std::vector<float>{1, 2, 1, 1}));
  EXPECT_EQ(std::vector(rows.begin() + 11, rows.end()), (std::vector<float>{2, 3, 1, 0}));
}

TEST_F(RolloutTest, EndsFarFromTheDataAndDropsWhatDiverges) {
  episode.ending = Episode::Ending::kTimedOut;
  EXPECT_EQ(Imagine(ModelOf({Drift(1)})).steps, 10);
  // The logs' mean is 1.5 and their deviation 1.12, so the bound is at 12.7.
  EXPECT_EQ(Imagine(ModelOf({Drift(4)})).steps, 4);
  EXPECT_EQ(rows.back(), 1);
  EXPECT_EQ(Imagine(ModelOf({Drift(NAN)})).diverged, 1);
  EXPECT_TRUE(rows.empty());
}

TEST_F(RolloutTest, PenalisesTheLargestDeviationOrElseTheDisagreement) {
  const Form gaussian{.gaussian = true};
  Imagine(ModelOf({Drift(1, gaussian, 0.1), Drift(1, gaussian, 0.02)}), 2);
  EXPECT_NEAR(rows.at(3), 1 - 2 * 0.1, 1e-5);
  Imagine(ModelOf({Drift(1), Drift(1), Drift(1.3)}), 2);
  EXPECT_NEAR(rows.at(3), 1 - 2 * 0.2, 1e-5);
}

// The moments of what the policy sees after some steps from x = 0.
Moments Seen(const Model& model, std::span<const double> innovation, int steps) {
  const std::vector<double> zeros(kLanes);
  const std::vector<Window> windows(kLanes, {zeros.data(), zeros.data(), nullptr, 1});
  ImaginedStep step(model, innovation, kLanes, false);
  Random random(0);
  Moments seen;
  for (int block = 0; block < 200; ++block) {
    step.Start(windows, 1);
    for (int k = 0; k < steps; ++k) step.Step(zeros.data(), random);
    for (std::size_t l = 0; l < kLanes; ++l) seen.Add(step.seen()[l]);
  }
  return seen;
}

TEST(ImaginedStepTest, ProcessNoiseAddsUpAndSensorNoiseDoesNot) {
  Dynamics member = Drift(0, {.gaussian = true}, 0.1);
  EXPECT_NEAR(Seen(ModelOf({member}), {}, 9).deviation(), 0.3, 0.01);
  member.sensor_variance[0] = 16;
  EXPECT_NEAR(Seen(ModelOf({member}), {}, 9).deviation(), 0.5, 0.015);
}

TEST(ImaginedStepTest, EachMemberTakesItsShareOfTheSteps) {
  const Moments seen = Seen(ModelOf({Drift(0), Drift(1)}), {}, 16);
  EXPECT_NEAR(seen.mean(), 8, 0.5);
  EXPECT_NEAR(seen.deviation(), 2, 0.3);
}

TEST(ImaginedStepTest, AFilteredStateMovesAsItDoesOnTheLogs) {
  // A random walk of deviation 0.5 under sensor noise of 1. Kalman's gain is then 0.39, the
  // innovation's deviation 1.28, and the estimate spreads as the walk itself does.
  Random random(5);
  std::vector<double> observations(20'000);
  double x = 0;
  for (double& y : observations) y = (x += 0.5 * random.Normal()) + random.Normal();
  const Episode episode = Logged(observations);
  const Model model = Smoother(0.39F);
  const Actor actor(kSchema, {4});
  ReplayBuffer buffer(LayoutOf(actor), episode.rows);
  Team team(1);
  const std::vector<double> innovation =
      AppendFiltered(actor, model, {&episode, 1}, buffer, team, {});
  EXPECT_NEAR(innovation[0], 1.28, 0.03);
  Moments real;
  for (std::size_t k = 0; k < buffer.size(); ++k) real.Add(buffer[k][2] - buffer[k][1]);
  EXPECT_NEAR(Seen(model, innovation, 1).deviation(), real.deviation(), 0.02);
  EXPECT_NEAR(Seen(model, innovation, 16).deviation(), 2, 0.08);
}

TEST(RolloutStartTest, EveryRowStartsFromItsFilteredState) {
  // With a gain of a half, the estimates are 0, 4, 6 and 7, and then 100.
  const std::vector episodes{Logged({0, 8, 8, 8, 8}), Logged({100, 0})};
  const Actor actor(kSchema, {4});
  const World world{Smoother(0.5F), {0}, Outcomes(LayoutOf(actor), Random(0))};
  const WindowIndex starts({{episodes.data(), 0, 5}, {&episodes[1], 0, 2}}, 1, 1);
  RolloutBlock block(world, actor, starts, 0);
  std::vector<float> rows;
  for (int k = 0; k < 400; ++k) block.Run(kLanes, 1, Random(k), rows);
  std::map<float, double> shares;
  for (std::size_t i = 1; i < rows.size(); i += 5) shares[rows[i]] += 1.0 / (400 * kLanes);
  ASSERT_EQ(shares.size(), 5);
  for (const float start : {0, 4, 6, 7, 100}) EXPECT_NEAR(shares[start], 0.2, 0.06) << start;
}

}  // namespace
}  // namespace farstep::internal
