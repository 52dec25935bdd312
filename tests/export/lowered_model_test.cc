#include "export/lowered_model.h"

#include <algorithm>

#include "export/interpreter.h"
#include "export/kinds/kinds.h"
#include "farstep/export.h"
#include "farstep/tracker.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(LoweredModelTest, FollowsTheTrackerPastItsHistoryAndThroughAForecast) {
  for (const auto& [name, logs, model] : EveryKind()) {
    const LoweredModel lowered(model.ensemble());
    Interpreter interpreter(lowered.program);
    Tracker tracker(model);
    const Segment log = WholeEpisodes(logs).front();
    const auto state = [&](std::size_t row) {
      return std::span(log.states(row), logs.schema.state.size());
    };
    tracker.Observe(state(0));
    Row x = interpreter.Call(lowered.start, {state(0)});
    for (std::size_t row = 1; row < 30; ++row) {
      const std::span action(log.actions(row - 1), logs.schema.action.size());
      const bool observed = row < 10;
      const Function& function = observed ? lowered.update : lowered.step;
      const Row number = {static_cast<double>(row)};
      tracker.Step(action);
      if (observed) tracker.Observe(state(row));
      x = observed ? interpreter.Call(function, {x, action, state(row), number})
                   : interpreter.Call(function, {x, action});
      // The library's networks are in float, and yaw is in degrees.
      ASSERT_THAT(tracker.state(),
                  Pointwise(DoubleNear(5e-4), interpreter.Get(function.outputs[1].value)))
          << name << ", row " << row;
    }
  }
}

TEST(LoweredModelTest, DerivativesMatchCentralDifferences) {
  for (const auto& [name, logs, model] : EveryKind()) {
    const LoweredModel lowered(model.ensemble());
    const Function& system = lowered.system;
    const auto [direction, slope] = lowered.system_derivative;
    Interpreter interpreter(lowered.program);
    Random random(2);
    Row point = interpreter.Call(lowered.start, {logs.episodes.front().states});
    point.resize(direction.size());
    for (double& value : point) value += 0.1 * random.Normal();
    const auto results_at = [&](std::size_t j, double by) {
      Row moved = point;
      moved[j] += by;
      Row results =
          interpreter.Call(system, {moved, std::span(moved).last(logs.schema.action.size())});
      std::ranges::copy(interpreter.Get(system.outputs[1].value), std::back_inserter(results));
      return results;
    };
    for (std::size_t j = 0; j < point.size(); ++j) {
      Row expected = results_at(j, 1e-6);
      std::ranges::transform(expected, results_at(j, -1e-6), expected.begin(),
                             [](double high, double low) { return (high - low) / 2e-6; });
      results_at(j, 0);
      Row unit(point.size());
      unit[j] = 1;
      interpreter.Set(direction, unit);
      interpreter.Run(Schedule({slope}));
      ASSERT_THAT(interpreter.Get(slope), Pointwise(DoubleNear(1e-6), expected))
          << name << ", column " << j;
    }
  }
}

TEST(ExportTest, RefusesWhatItCannotWrite) {
  const Model& model = EveryKind().front().model;
  for (const char* name : {"", "2fast", "../up", "a b", "a;int"}) {
    EXPECT_THAT([&] { return Export(model, {.name = name}); }, Refuses("starting with a letter"));
  }
  EXPECT_THAT([&] { return Export(model, {.format = Format::kOnnx}); },
              Refuses<std::runtime_error>("farstep[onnx]"));
  Ensemble broken = model.ensemble();
  broken.members[0].step.weights()[0] = HUGE_VALF;
  EXPECT_THAT([&] { return Export(ToModel(broken)); }, Refuses<std::runtime_error>("not finite"));
}

}  // namespace
}  // namespace farstep::internal
