#include "train/loss_weights.h"

#include <gmock/gmock.h>

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

std::vector<double> Settled(Weights kind, double beta = 1) {
  LossWeights weights({3, kind, beta}, {1}, {1});
  for (int k = 0; k < 3000 && weights.adaptive(); ++k)
    weights.Update(std::vector{1.0, 2.0, 6.0}, std::vector{3.0});
  return weights.steps();
}

TEST(LossWeightsTest, FollowTheirDefinitions) {
  EXPECT_THAT(Settled(Weights::kUniform), testing::Each(DoubleNear(1.0 / 3, 1e-12)));
  EXPECT_THAT(Settled(Weights::kDecay, 0.5),
              Pointwise(DoubleNear(1e-12), {4.0 / 7, 2.0 / 7, 1.0 / 7}));
  EXPECT_THAT(Settled(Weights::kDecay, 2),
              Pointwise(DoubleNear(1e-12), {1.0 / 7, 2.0 / 7, 4.0 / 7}));
  EXPECT_THAT(Settled(Weights::kProportional), Pointwise(DoubleNear(1e-12), {0.6, 0.3, 0.1}));
  EXPECT_NEAR(LossWeights({1000, Weights::kDecay, 20}, {1}, {1}).steps().back(), 0.95, 1e-9);
}

TEST(LossWeightsTest, LearnedWeightsSettleAtTheOptimumAndDoNotCollapse) {
  // At the optimum, 1 / (h alpha_j) - L_j / mean(L) is the same multiplier for every step.
  const std::vector<double> alpha = Settled(Weights::kLearned);
  const double multiplier = 1 / (3 * alpha[0]) - 1.0 / 3;
  EXPECT_NEAR(1 / (3 * alpha[1]) - 2.0 / 3, multiplier, 1e-6);
  EXPECT_NEAR(1 / (3 * alpha[2]) - 2, multiplier, 1e-6);
  EXPECT_GT(alpha[2], 0.1);
}

}  // namespace
}  // namespace farstep::internal
