#include <gtest/gtest.h>

#include <set>
#include <utility>
#include <vector>

#include "model/ensemble.h"
#include "rl/collector.h"
#include "rl/fixtures.h"
#include "rl/policy_parts.h"
#include "support/allocations.h"

namespace farstep::internal {
namespace {

TEST(ReplayBufferTest, NoStepJoinsTwoEpisodes) {
  const Actor actor({.state = {"x"}, .action = {"u"}}, {4});
  std::vector<Episode> episodes;
  for (const std::vector<double>& states : {std::vector{1.0, 2.0, 3.0}, {11, 12, 13}, {21, 22}}) {
    const std::vector<double> zeros(states.size());
    episodes.push_back(
        {.rows = states.size(), .states = states, .actions = zeros, .outputs = zeros});
  }
  ReplayBuffer buffer(LayoutOf(actor), 4);
  Team team(1);
  AppendFiltered(actor, NoFilter({.state = {"x"}, .action = {"u"}}), episodes, buffer, team, {});
  Random random(0);
  std::set<std::pair<float, float>> steps;
  for (int k = 0; k < 200; ++k) {
    const float* row = buffer.Sample(random);
    steps.emplace(row[1], row[2]);
  }
  EXPECT_EQ(steps, (std::set<std::pair<float, float>>{{2, 3}, {11, 12}, {12, 13}, {21, 22}}));
}

TEST(MemoryTest, StaysFlatOverStepsIntoAFullBuffer) {
  constexpr std::size_t kCapacity = 400;
  Cart cart;
  Agent agent(Actor(cart.info().schema, {8}), {}, kCapacity, Random(0));
  Collector collector(cart, agent, NoFilter(cart.info().schema), 30, kCapacity, Random(1));
  for (std::size_t step = 1; step <= 100'000; ++step) {
    collector.Step(/*uniform=*/step % 2 == 0);
    std::size_t kept = 0;
    for (const Episode& episode : collector.episodes()) kept += episode.rows - 1;
    ASSERT_EQ(kept + collector.dropped_steps(), step);
    ASSERT_GE(kept, std::min(step, kCapacity));
    ASSERT_LE(kept, kCapacity + kCapacity / 8 + 30);
  }
  EXPECT_EQ(agent.real.size(), kCapacity);

  Team team(1);
  const std::size_t before = allocations;
  for (std::size_t k = 0; k < 2 * kCapacity; ++k) agent.real.Append();
  agent.sac.Update(agent.real, nullptr, team);
  EXPECT_EQ(allocations, before);
}

TEST(MemoryTest, ActingThroughAFilterAllocatesNothing) {
  const Schema schema = Cart().info().schema;
  Ensemble filter = NoFilter(schema).ensemble();
  filter.members.assign(2, Dynamics(schema, {.history = 5}));
  PolicyRunner runner(Snapshot(ToModel(filter), Actor(schema, {8}), ""), 0);
  const std::size_t before = allocations;
  for (int step = 0; step < 100'000; ++step) runner.Act(std::array{0.1, 0.2});
  EXPECT_EQ(allocations, before);
}

}  // namespace
}  // namespace farstep::internal
