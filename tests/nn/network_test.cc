#include <gtest/gtest.h>

#include <cmath>

#include "nn/optimizer.h"

namespace farstep::internal {
namespace {

TEST(ForwardTest, ALoneSampleGivesTheSameBitsAsInABatch) {
  Random random(0);
  Network network({5, {19, 130, 7}, 3, Activation::kSilu, true});
  network.Randomize(random, 1);
  ForwardPass batch(network, 48);
  for (std::size_t i = 0; i < 5 * 48; ++i) batch.inputs(0)[i] = static_cast<float>(random.Normal());
  const float* expected = batch.Run(0);
  ForwardPass lone(network, 1);
  for (std::size_t lane = 0; lane < 48; ++lane) {
    for (std::size_t i = 0; i < 5; ++i) lone.inputs(0)[i] = batch.inputs(0)[i * 48 + lane];
    const float* outputs = lone.Run(0);
    for (std::size_t o = 0; o < 3; ++o) ASSERT_EQ(outputs[o], expected[o * 48 + lane]);
  }
}

// Regresses y = 5 (x0 - x1) on inputs that differ by 0.01, and returns the last loss.
double FitCollinear(Optimizer kind) {
  constexpr std::size_t kLanes = 32;
  constexpr int kUpdates = 2000;
  Random random(1);
  Network network({.inputs = 2, .outputs = 1});
  ForwardPass forward(network, kLanes, 1);
  BackwardPass backward(forward, 1);
  const BackwardPass* pass = &backward;
  NetworkOptimizer optimizer(network, kind);
  Team team(1);
  double loss = 0;
  for (int update = 0; update < kUpdates; ++update) {
    float* x = forward.inputs(0);
    for (std::size_t l = 0; l < kLanes; ++l) {
      x[l] = static_cast<float>(random.Normal());
      x[kLanes + l] = x[l] + static_cast<float>(0.01 * random.Normal());
    }
    const float* y = forward.Run(0);
    loss = 0;
    for (std::size_t l = 0; l < kLanes; ++l) {
      backward.output_gradient()[l] = y[l] - 5 * (x[l] - x[kLanes + l]);
      loss += std::pow(backward.output_gradient()[l], 2) / kLanes;
    }
    backward.Reset();
    backward.Run(0, 0);
    optimizer.Gather({&pass, 1}, team);
    optimizer.Apply(0.05 * (1 - 1.0 * update / kUpdates), 0, 1, team);
  }
  return loss;
}

TEST(OptimizerTest, SoapSolvesAnIllConditionedRegressionThatStallsAdam) {
  // The target's variance is 2.5e-3.
  EXPECT_LT(FitCollinear(Optimizer::kSoap), 1e-6);
  EXPECT_GT(FitCollinear(Optimizer::kAdam), 1e-5);
}

}  // namespace
}  // namespace farstep::internal
