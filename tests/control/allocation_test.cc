#include "control/fixtures.h"
#include "support/allocations.h"

namespace farstep::internal {
namespace {

TEST(AllocationTest, NoControlStepAllocatesFromTheFirstOn) {
  const Dataset data = MixedLogs();
  Ensemble model =
      RandomModel(data, {.hidden = {40, 40}, .gaussian = true, .hidden_state = 2, .history = 3}, 3)
          .ensemble();
  model.schema.disturbance = {"b"};
  const Row series(10, 0.5);
  for (const Planner planner : {Planner::kCem, Planner::kMppi}) {
    const std::size_t at_first = allocations;
    Controller controller(ToModel(model),
                          {.reward = "reward",
                           .planner = planner,
                           .particles = 4,
                           .propagation = Propagation::kTs1,
                           .precision = Precision::kBfloat16,
                           .deadline = 10,
                           .delay = 2},
                          {.function = [](const Plans&, std::span<double>) {}});
    const std::size_t before = allocations;
    for (std::size_t row = 0; row < 30; ++row) {
      controller.SetTarget("yaw", series);
      controller.SetDisturbance("b", series);
      if (row == 20) controller.Reset();
      EXPECT_FALSE(
          controller.Act(std::span(data.episodes[0].states).subspan(row * 7, 7)).plan.empty());
    }
    EXPECT_EQ(allocations, before);
    EXPECT_GT(before, at_first) << "the counter is not counting";
  }
}

TEST(AllocationTest, MemoryStaysFlatOverALongRun) {
  Controller controller(ToModel(PlantP()),
                        {.target = {{"x", 1}}, .horizon = 2, .samples = 16, .iterations = 1});
  Row x{0};
  const std::size_t before = allocations;
  for (int step = 0; step < 100'000; ++step) x[0] = 0.9 * x[0] + 0.5 * controller.Act(x).action[0];
  EXPECT_EQ(allocations, before);
  EXPECT_NEAR(x[0], 1, 0.01);
}

}  // namespace
}  // namespace farstep::internal
