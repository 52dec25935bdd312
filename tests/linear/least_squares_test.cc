#include "linear/least_squares.h"

#include <gmock/gmock.h>

#include <array>

#include "base/random.h"

namespace farstep::internal {
namespace {

TEST(LeastSquaresTest, SharesWeightBetweenCopiesAndIgnoresZeros) {
  Random random(0);
  LeastSquares regression(4, 2);
  for (int row = 0; row < 50; ++row) {
    const double a = random.Normal();
    const double b = random.Normal();
    regression.Add(std::array{a, a, b, 0.0}.data(), std::array{2 * a - b, 3 * b}.data());
  }
  EXPECT_THAT(regression.Solve(),
              testing::Pointwise(testing::DoubleNear(1e-4), {1, 0, 1, 0, -1, 3, 0, 0}));
}

}  // namespace
}  // namespace farstep::internal
