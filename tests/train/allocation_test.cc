#include "farstep/tracker.h"
#include "support/allocations.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

TEST(AllocationTest, AWarmedUpUpdateAllocatesNothing) {
  const Dataset data = MixedLogs();
  const Corpus corpus(data.schema, WholeEpisodes(data));
  for (const std::size_t history : {0, 3}) {
    const Recipe recipe{
        .form = {.hidden = {40, 40}, .gaussian = true, .history = history},
        .training = {
            .loss = {12, Weights::kLearned}, .precision = Precision::kBfloat16, .batch_size = 64}};
    Dynamics member = Initialize(recipe, corpus, Random(0));
    Team team(2);
    const std::size_t at_first = allocations;
    Trainer trainer(member, corpus.segments, corpus.spreads, recipe.training, Random(0), 2);
    trainer.Update(team);
    const std::size_t warm = allocations;
    for (int k = 0; k < 20; ++k) trainer.Update(team);
    EXPECT_EQ(allocations, warm);
    EXPECT_GT(warm, at_first) << "the counter is not counting";
  }
}

TEST(AllocationTest, TrackingAllocatesNothing) {
  const Dataset data = MixedLogs();
  Tracker tracker(RandomModel(data, {.hidden = {20}, .hidden_state = 2, .history = 3}, 2));
  const std::size_t before = allocations;
  for (std::size_t row = 0; row < 40; ++row) {
    if (row % 3 == 0) tracker.Observe(std::span(data.episodes[0].states).subspan(row * 7, 7));
    tracker.Step(std::span(data.episodes[0].actions).subspan(row * 2, 2));
  }
  EXPECT_EQ(allocations, before);
}

}  // namespace
}  // namespace farstep::internal
