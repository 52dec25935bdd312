#include "kernels/gaussian.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/buffer.h"
#include "support/targets.h"

namespace farstep::internal {
namespace {

class GaussianTest : public OnEachTarget {};
FARSTEP_ON_EACH_TARGET(GaussianTest);

TEST_P(GaussianTest, SamplesFollowTheNormalLaw) {
  // An odd number of vectors, with a guard after them.
  constexpr std::size_t kCount = 2501 * kVector;
  Floats values(kCount + 1, 77);
  Random random(1);
  FillNormal(random, kCount, values.data());
  EXPECT_EQ(values.back(), 77);
  values.pop_back();
  double pairs = 0;
  for (std::size_t i = kVector; i < kCount; ++i) pairs += values[i] * values[i - kVector];
  EXPECT_NEAR(pairs / kCount, 0, 0.02);
  std::ranges::sort(values);
  double furthest = 0;
  for (std::size_t i = 0; i < kCount; ++i) {
    const double expected = std::erfc(-values[i] / std::numbers::sqrt2) / 2;
    furthest = std::max(furthest, std::abs(expected - static_cast<double>(i) / kCount));
  }
  // Kolmogorov and Smirnov's bound at 0.1%.
  EXPECT_LT(furthest, 1.95 / std::sqrt(kCount));
}

TEST_P(GaussianTest, SquashMatchesItsDefinitionFarIntoTheTails) {
  constexpr std::size_t kCount = 20 * kVector;
  Random random(2);
  Floats mean(kCount);
  Floats logarithm(kCount);
  Floats noise(kCount);
  for (std::size_t i = 0; i < kCount; ++i) {
    mean[i] = static_cast<float>(random.Normal() * (i % 2 == 0 ? 1 : 40));
    logarithm[i] = static_cast<float>(random.Uniform(-12, 3));
    noise[i] = static_cast<float>(random.Normal());
  }
  mean[0] = NAN;
  Floats offset(kCount);
  Floats sample(kCount);
  Floats density(kCount);
  Squash(mean.data(), logarithm.data(), noise.data(), kCount, offset.data(), sample.data(),
         density.data());
  EXPECT_TRUE(std::isnan(sample[0]));
  for (std::size_t i = 1; i < kCount; ++i) {
    const double deviation = std::exp(std::clamp<double>(logarithm[i], -10, 2));
    const double u = mean[i] + deviation * noise[i];
    const double normal =
        std::exp(-0.5 * noise[i] * noise[i]) / (deviation * std::sqrt(2 * std::numbers::pi));
    EXPECT_NEAR(offset[i], deviation * noise[i], 1e-5);
    EXPECT_NEAR(sample[i], std::tanh(u), 3e-6);
    EXPECT_NEAR(density[i], std::log(normal) + 2 * std::log(std::cosh(u)), 1e-4);
  }
}

}  // namespace
}  // namespace farstep::internal
