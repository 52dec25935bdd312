#include "data/state_space.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "base/random.h"

namespace farstep::internal {
namespace {

using Row = std::vector<double>;
constexpr double kPi = std::numbers::pi;

TEST(StateSpaceTest, AnAngleTakesTheShortWayRound) {
  const StateSpace space({.state = {"yaw", "heading"}, .angles = {{"yaw"}, {"heading", true}}});
  const Row from{3.10, 359};
  const Row to{-3.13, 2};
  Row change(2);
  space.Minus(to.data(), from.data(), change.data(), 1);
  EXPECT_THAT(change, testing::Pointwise(testing::DoubleNear(1e-4), {0.0532, 3.0}));
  space.Difference(to.data(), from.data(), change.data(), 1);
  EXPECT_NEAR(change[0], 0.0532, 1e-4);

  const Row other{3.13, 358};
  Row mean(2);
  space.Mean(std::array{other.data(), to.data()}, mean.data(), 1);
  EXPECT_THAT(mean, testing::Pointwise(testing::DoubleNear(1e-12), {kPi, 360.0}));
}

TEST(StateSpaceTest, AnglesComeOutInTheRangeOfTheLogs) {
  const StateSpace space(
      {.state = {"a", "b", "c"}, .angles = {{"a", true}, {"b", true}, {"c", true}}});
  Row state{190, -10, 800};
  space.WrapLike(Row{-180, 0, 0}, Row{180, 360, 720}, state.data());
  EXPECT_THAT(state, testing::ElementsAre(-170, 350, 800));
}

TEST(StateSpaceTest, MinusUndoesPlusWhateverTheQuaternionsSign) {
  const StateSpace space({.state = {"x", "y", "z", "w"}, .quaternions = {{"w", "x", "y", "z"}}});
  Random random(0);
  for (int trial = 0; trial < 500; ++trial) {
    Row q{random.Normal(), random.Normal(), random.Normal(), random.Normal()};
    space.Normalize(q.data(), 1);
    const double size = std::pow(10, random.Uniform(-8, 0.2));
    const Row turn{size * random.Uniform(-1, 1), size * random.Uniform(-1, 1),
                   size * random.Uniform(-1, 1)};
    Row sum(4);
    space.Plus(q.data(), turn.data(), sum.data(), 1);
    for (double& value : sum) value *= trial % 2 == 0 ? 1 : -1;
    Row back(3);
    space.Minus(sum.data(), q.data(), back.data(), 1);
    ASSERT_THAT(back, testing::Pointwise(testing::DoubleNear(1e-13), turn));
    Row difference(4);
    space.Difference(sum.data(), q.data(), difference.data(), 1);
    ASSERT_NEAR(StateSpace::Distance(space.blocks()[0], difference.data(), 0, 1),
                std::hypot(turn[0], turn[1], turn[2]), 1e-13);
  }
}

TEST(StateSpaceTest, RefusesAnAngleThatIsNotAState) {
  EXPECT_THAT([] { StateSpace({.state = {"x"}, .angles = {{"yaw"}}}); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("\"yaw\"")));
}

}  // namespace
}  // namespace farstep::internal
