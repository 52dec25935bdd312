#include "kernels/elementary.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "base/random.h"

namespace farstep::internal {
namespace {

TEST(ElementaryTest, AgreesWithTheStandardLibrary) {
  Random random(0);
  for (int k = 0; k < 100'000; ++k) {
    const double x = random.Uniform(-1, 1) * std::pow(10, random.Uniform(-3, 6));
    ASSERT_NEAR(SinCos(x).sine, std::sin(x), 3e-16) << x;
    ASSERT_NEAR(SinCos(x).cosine, std::cos(x), 3e-16) << x;
    if (std::abs(x) > 700) continue;
    ASSERT_NEAR(Exponential(x) / std::exp(x), 1, 1e-15) << x;
  }
}

TEST(ElementaryTest, KeepsWhatIsNotANumber) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(std::isnan(SinCos(kInfinity).cosine));
  EXPECT_TRUE(std::isnan(SinCos(std::nan("")).sine));
  EXPECT_TRUE(std::isnan(Exponential(std::nan(""))));
  EXPECT_NEAR(Exponential(-kInfinity), 0, 1e-300);
}

}  // namespace
}  // namespace farstep::internal
