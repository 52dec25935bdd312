#include "farstep/evaluate.h"
#include "farstep/tracker.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

// It has memory, so it matters which rows it has seen.
Feedback Integrating(double gain) {
  return [gain, sum = 0.0](std::span<const double> state, std::span<double> action) mutable {
    action[0] = gain * (sum += state[0]) - state[1];
  };
}

// The mean squared error at the last step of each window, by a tracker that goes row by row.
double ReferenceError(const Model& model, const Episode& log, const Feedback& fresh,
                      std::size_t history, std::size_t horizon) {
  double sum = 0;
  for (std::size_t now = history; now + horizon < log.rows; ++now) {
    Feedback controller = fresh;
    Tracker tracker(model);
    Row action(1);
    for (std::size_t row = 0; row <= now; ++row) {
      const std::span<const double> state(&log.states[2 * row], 2);
      controller(state, action);
      if (row + history < now) continue;
      tracker.Observe(state);
      tracker.Step(row < now ? Row{log.actions[row]} : action);
    }
    for (std::size_t step = 1; step < horizon; ++step) {
      controller(tracker.state(), action);
      tracker.Step(action);
    }
    sum += std::pow(tracker.state()[0] - log.states[2 * (now + horizon)], 2);
  }
  return sum / static_cast<double>(log.rows - history - horizon);
}

TEST(ClosedLoopTest, EachWindowFollowsItsEpisodesControllerOnPredictedStates) {
  const Dataset data = PendulumLogs({.lengths = {60, 60}});
  const Model model = RandomModel(data, {.hidden = {6}, .hidden_state = 2, .history = 3}, 2);
  const std::vector<Feedback> controllers{Integrating(0.3), Integrating(-0.2)};
  const double expected =
      std::sqrt((ReferenceError(model, data.episodes[0], controllers[0], 3, 8) +
                 ReferenceError(model, data.episodes[1], controllers[1], 3, 8)) /
                2);
  const auto error = [&](int threads, const std::vector<Feedback>& used) {
    return Evaluate(model, data, {.horizon = 8, .threads = threads, .controllers = used})
        .channels[0]
        .rmse.back();
  };
  EXPECT_NEAR(error(1, controllers) / expected, 1, 1e-6);
  EXPECT_EQ(error(1, controllers), error(2, controllers));
  EXPECT_GT(std::abs(error(1, {}) / expected - 1), 1e-4);
  EXPECT_THAT([&] { error(1, std::vector(3, controllers[0])); }, Refuses("each of the 2 episodes"));
}

TEST(ClosedLoopTest, ErrorsCanBeLeftInTheUsersUnits) {
  const Dataset data{{.state = {"x"}}, {{.rows = 4, .states = {0, 2, 4, 6}}}};
  const Model model = HoldLast(RandomModel(data, {}));
  EXPECT_NEAR(Evaluate(model, data, {.horizon = 1}).error.median[0], 4.0 / 36, 1e-7);
  EXPECT_NEAR(Evaluate(model, data, {.horizon = 1, .normalize = false}).error.median[0], 4, 1e-6);
}

}  // namespace
}  // namespace farstep::internal
