#include "farstep/policy.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <vector>

#include "farstep/tracker.h"
#include "model/ensemble.h"
#include "rl/filter.h"
#include "rl/policy_parts.h"

namespace farstep::internal {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const Schema kSchema{
    .state = {"angle", "rate"}, .action = {"a", "b"}, .angles = {{"angle"}}, .step = 0.1};

Policy RandomPolicy(bool filtered) {
  Random random(0);
  Ensemble filter = NoFilter(kSchema).ensemble();
  filter.lowest[0] = -3.1;
  filter.highest[0] = 3.1;
  filter.independent = true;
  if (filtered) {
    filter.members.assign(2, Dynamics(kSchema, {.hidden = {5}, .hidden_state = 1, .history = 3}));
  }
  for (Dynamics& member : filter.members) {
    member.step.Randomize(random, 1);
    member.corrector.Randomize(random, 1);
    member.scaling.action_gain = member.scaling.innovation_scale = {1, 1};
    member.scaling.target_scale = {0.3, 0.3};
  }
  Actor actor(kSchema, {6});
  actor.network.Randomize(random, 3);
  actor.scale.gain = {1, 1, 1};
  actor.low = {2, -1};
  actor.high = {3, 0};
  return Snapshot(ToModel(filter), actor, "random");
}

std::vector<double> Copy(std::span<const double> values) { return {values.begin(), values.end()}; }

TEST(PolicyTest, SeesWhatATrackerOfItsFilterSees) {
  const Policy policy = Policy::FromBytes(RandomPolicy(true).ToBytes());
  PolicyRunner runner(policy);
  Tracker tracker(policy.filter().value());
  Random random(1);
  for (int row = 0; row < 12; ++row) {
    if (row == 8) runner.Reset(), tracker.Reset();
    const std::array state{random.Uniform(-1, 1), random.Uniform(-1, 1)};
    PolicyRunner copy = runner;
    std::vector<double> action = Copy(runner.Act(state));
    EXPECT_EQ(Copy(copy.Act(state)), action);
    tracker.Observe(state);
    EXPECT_THAT(Copy(runner.state()),
                testing::Pointwise(testing::DoubleNear(1e-12), Copy(tracker.state())));
    if (row % 3 == 0) runner.Override(action = {0, 1});
    tracker.Step(action);
  }
}

TEST(PolicyTest, StaysInBoundsAndRefusesBadStates) {
  PolicyRunner runner(RandomPolicy(false), 7);
  for (const double rate : {0.0, 1e9, -1e300}) {
    const auto action = runner.Act(std::array{1.0, rate});
    EXPECT_TRUE(action[0] >= 2 && action[0] <= 3 && action[1] >= -1 && action[1] <= 0);
  }
  EXPECT_THAT([&] { runner.Act(std::array{0.0, std::nan("")}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr(R"("rate" is nan)")));
  EXPECT_THAT([&] { runner.Act(std::array{0.0}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("needs 2")));
}

TEST(PolicyTest, DrivesASystemByNameOrElseByPosition) {
  const Policy policy = RandomPolicy(false);
  const std::vector<double> expected = Copy(PolicyRunner(policy).Act(std::array{0.3, 0.7}));
  SystemInfo system{.name = "other"};
  const auto act = [&](std::vector<std::string> states, std::array<double, 2> state) {
    system.schema.state = std::move(states);
    std::vector<double> action(2);
    policy.Drive(system)(state, action);
    return action;
  };
  system.schema.action = {"b", "a"};
  EXPECT_EQ(act({"rate", "angle"}, {0.7, 0.3}), (std::vector{expected[1], expected[0]}));
  system.schema.action = {"u0", "u1"};
  EXPECT_EQ(act({"obs0", "obs1"}, {0.3, 0.7}), expected);
  EXPECT_THROW(act({"rate", "speed"}, {}), std::invalid_argument);
  system.schema.step = 0.05;
  EXPECT_THAT([&] { act(kSchema.state, {}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("is for 10 Hz")));
}

TEST(PolicyTest, ExploresDifferentlyInEachEpisode) {
  const Feedback feedback = RandomPolicy(false).Drive({.schema = kSchema}, 0);
  std::array<std::array<double, 2>, 2> actions{};
  for (auto& action : actions) Feedback{feedback}(std::array{0.0, 0.0}, action);
  EXPECT_NE(actions[0], actions[1]);
}

TEST(PolicyFileTest, RefusesAnyCutAnyFlippedBitAndOtherFiles) {
  const Policy policy = RandomPolicy(true);
  const std::string bytes = policy.ToBytes();
  EXPECT_EQ(Policy::FromBytes(bytes).ToBytes(), bytes);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_THROW(Policy::FromBytes(bytes.substr(0, i)), std::runtime_error);
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << i % 8));
    EXPECT_THROW(Policy::FromBytes(flipped), std::runtime_error) << i;
  }
  std::string newer = bytes;
  newer[8] = 2;
  EXPECT_THAT([&] { return Policy::FromBytes(newer); },
              ThrowsMessage<std::runtime_error>(HasSubstr("format version 2")));
  EXPECT_THAT([&] { return Policy::FromBytes(policy.filter()->ToBytes()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not a farstep policy")));
}

}  // namespace
}  // namespace farstep::internal
