#include "train/stress.h"

#include "support/logs.h"

namespace farstep::internal {
namespace {

// The plant of the logs, plus `push` times any excess of x over its highest logged value.
Dynamics Member(const Task& task, double push) {
  const Scaling scaling = Initialize({}, task.corpus, Random(0)).scaling;
  Dynamics member(task.corpus.schema, {.hidden = {1}, .linear_path = true});
  member.scaling = scaling;
  member.scaling.feature_center = member.scaling.action_center = member.scaling.target_center = {0};
  member.scaling.feature_gain = member.scaling.action_gain = member.scaling.target_scale = {1};
  const Layer& first = member.step.layers().front();
  const Layer& last = member.step.layers().back();
  member.step.weight(first, 0, 0) = 1;
  member.step.weight(first, first.bias_row, 0) =
      -static_cast<float>(task.corpus.statistics.columns[0].highest());
  member.step.weight(last, 0, 0) = -0.1F;
  member.step.weight(last, 1, 0) = 0.5F;
  member.step.weight(last, last.bias_row + 1, 0) = static_cast<float>(push);
  return member;
}

TEST(StressTest, FindsWhatOnlyStrongerActionsShow) {
  const Dataset data = FirstOrderLogs();
  const Task task = WholeTask(data, 20);
  Team team(2);
  const Dynamics sound = Member(task, 0);
  const Dynamics sticky = Member(task, 0.1);
  const Ensemble wild = task.Assemble({Member(task, 3)});
  EXPECT_LT(ValidationError(task, task.corpus.segments, wild, team), 1e-5);
  EXPECT_TRUE(BlowsUp(task, wild, team));
  EXPECT_FALSE(BlowsUp(task, task.Assemble({sticky}), team));
  EXPECT_THAT(Strays(task, {sound, sticky, sound}, team),
              testing::ElementsAre(0, testing::Gt(1e-3), 0));
}

}  // namespace
}  // namespace farstep::internal
