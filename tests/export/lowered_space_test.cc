#include "export/lowered_space.h"

#include "export/interpreter.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(LoweredSpaceTest, EachFunctionIsTheStateSpaces) {
  const StateSpace space(
      {.state = {"i", "turn", "w", "r", "j", "x", "yaw", "k", "y", "h", "z", "free"},
       .angles = {{"turn"}, {"yaw", true}, {"free"}},
       .quaternions = {{"w", "x", "y", "z"}, {"h", "i", "j", "k"}}});
  // The angles were logged in [-pi, pi], in [0, 360] and without wrapping.
  const Row lowest = {0, -3, 0, 0, 0, 0, 1, 0, 0, 0, 0, -20};
  const Row highest = {0, 3, 0, 0, 0, 0, 359, 0, 0, 0, 0, 20};
  const LoweredSpace lowered(space);
  Program program;
  const Value change = Input(program, space.tangent_size());
  std::vector<Value> inputs(3);
  std::vector<Value> unit(3);
  for (std::size_t k = 0; k < 3; ++k) {
    inputs[k] = Input(program, space.size());
    unit[k] = lowered.Normalize(inputs[k]);
  }
  const std::vector<Value> results = {lowered.Features(unit[0]), lowered.Plus(unit[0], change),
                                      lowered.Minus(unit[1], unit[0]), lowered.Mean(unit),
                                      lowered.WrapLike(lowest, highest, unit[0])};
  Interpreter interpreter(program);
  Random random(0);
  for (int trial = 0; trial < 200; ++trial) {
    const auto draw = [&](Value input, double scale) {
      Row numbers(input.size());
      for (double& number : numbers) number = scale * random.Normal();
      interpreter.Set(input, numbers);
      return numbers;
    };
    const Row by = draw(change, std::array{0.0, 1e-9, 0.05, 3.0}[trial % 4]);
    std::vector<Row> states;
    for (const Value input : inputs)
      space.Normalize(states.emplace_back(draw(input, 300)).data(), 1);
    if (trial % 5 == 0) interpreter.Set(inputs[1], states[1] = states[0]);
    interpreter.Run(Schedule(results));

    const Row zeros(space.feature_size());
    const Row ones(space.feature_size(), 1);
    std::vector<Row> expected = {zeros, states[0], by, states[0], states[0]};
    space.Features(states[0].data(), zeros.data(), ones.data(), expected[0].data(), 1);
    space.Plus(states[0].data(), by.data(), expected[1].data(), 1);
    space.Minus(states[1].data(), states[0].data(), expected[2].data(), 1);
    space.Mean(std::array<const double*, 3>{states[0].data(), states[1].data(), states[2].data()},
               expected[3].data(), 1);
    space.WrapLike(lowest, highest, expected[4].data());
    for (std::size_t k = 0; k < results.size(); ++k) {
      ASSERT_THAT(interpreter.Get(results[k]), Pointwise(DoubleNear(1e-10), expected[k]))
          << "function " << k << ", trial " << trial;
    }
  }
}

}  // namespace
}  // namespace farstep::internal
