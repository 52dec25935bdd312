#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/product.h"
#include "nn/optimizer.h"
#include "support/logs.h"
#include "support/targets.h"
#include "train/block_loss.h"
#include "train/reference_loss.h"

namespace farstep::internal {
namespace {

struct Case {
  Form form;
  LossOptions loss;
  bool curved = true;
  std::size_t short_history_by = 0;
  Precision precision = Precision::kFloat32;
  double tamper = 0;  // Moves the library's weights away from the reference's.
};

// The worst error of a slope along a random direction in one layer or in the noise model, relative
// to the size of the gradient there.
double GradientError(const Case& test) {
  const Dataset data = test.curved ? MixedLogs() : PendulumLogs({.lengths = {60}});
  const Corpus corpus(data.schema, WholeEpisodes(data));
  Random random(3);
  Dynamics member = Initialize({test.form}, corpus, random);
  member.step.Randomize(random, 0.5);
  member.corrector.Randomize(random, 0.5);
  const std::size_t horizon = test.loss.horizon;
  const std::size_t past_rows = test.form.history + 1 - test.short_history_by;
  // Five windows leave spare lanes.
  std::vector<Window> windows = WindowIndex(corpus.segments, past_rows, horizon).Spread(5);
  windows[1].steps = CeilDivide(horizon, 2);

  LossWeights weights(test.loss, member.scaling.target_scale, corpus.spreads);
  Row by_step(horizon);
  std::iota(by_step.begin(), by_step.end(), 1.0);
  for (int k = 0; k < 20 && weights.adaptive(); ++k)
    weights.Update(by_step, Row(member.targets(), 2));

  Row parameters(member.step.weights().begin(), member.step.weights().end());
  parameters.insert(parameters.end(), member.corrector.weights().begin(),
                    member.corrector.weights().end());
  std::vector<float> noise(NoiseModel::kRows * member.space.tangent_size());
  for (float& value : noise)
    parameters.push_back(std::log(double{value = static_cast<float>(random.Uniform(0.3, 1.2))}));
  for (float& weight : member.step.weights()) weight *= static_cast<float>(1 + test.tamper);
  member.step.SetPrecision(test.precision);

  BlockLoss block(member, 2 * kVector, horizon);
  // Twice, to show that nothing is left over from the first.
  for (int k = 0; k < 2; ++k)
    block.Run({windows, Past::kFull, past_rows}, weights, {noise}, windows.size());
  Row gradient;
  std::vector<std::vector<std::size_t>> groups;
  Team team(1);
  for (const auto& [network, pass] : {std::pair(&member.step, &block.adjoint().step()),
                                      std::pair(&member.corrector, &block.adjoint().corrector())}) {
    NetworkOptimizer optimizer(*network, Optimizer::kAdam);
    optimizer.Gather({&pass, 1}, team);
    for (const Layer& layer : network->layers()) {
      if (layer.outputs == 0) continue;
      groups.emplace_back();
      for (std::size_t i = 0; i < layer.size(); ++i) {
        if (i % layer.stride < layer.outputs)
          groups.back().push_back(gradient.size() + layer.offset + i);
      }
    }
    gradient.insert(gradient.end(), optimizer.gradient().begin(), optimizer.gradient().end());
  }
  gradient.resize(parameters.size());
  if (test.form.gaussian) {
    block.AddNoiseGradient(std::span(gradient).last(noise.size()));
    groups.emplace_back(noise.size());
    std::iota(groups.back().begin(), groups.back().end(), gradient.size() - noise.size());
  }

  constexpr double kStep = 1e-7;
  double worst = 0;
  for (const std::vector<std::size_t>& group : groups) {
    for (int trial = 0; trial < 2; ++trial) {
      Row ahead = parameters;
      Row behind = parameters;
      double slope = 0;
      double square = 0;
      for (const std::size_t i : group) {
        const double direction = random.Normal();
        ahead[i] += kStep * direction;
        behind[i] -= kStep * direction;
        slope += gradient[i] * direction;
        square += gradient[i] * gradient[i];
      }
      const double expected = (ReferenceLoss(member, ahead, windows, past_rows, weights) -
                               ReferenceLoss(member, behind, windows, past_rows, weights)) /
                              (2 * kStep);
      EXPECT_GT(square, 1e-10) << "too small to expose a wrong gradient";
      const double error = std::abs(slope - expected) / std::sqrt(square);
      if (!(error <= worst)) worst = error;
    }
  }
  return worst;
}

// Float32 rounding, carried through the chain.
constexpr double kTolerance = 2e-4;

TEST(GradientTest, MatchesFloat64ForEveryHeadWeightingActivationAndState) {
  for (const Activation activation :
       {Activation::kRelu, Activation::kSilu, Activation::kTanh, Activation::kCubic}) {
    for (const Weights weights :
         {Weights::kUniform, Weights::kDecay, Weights::kProportional, Weights::kLearned}) {
      for (int kind = 0; kind < 8; ++kind) {
        SCOPED_TRACE(testing::Message() << Name(activation) << ' ' << Name(weights) << ' ' << kind);
        const Form form{.hidden = {19, 7},
                        .activation = activation,
                        .delta = (kind & 1) == 0,
                        .gaussian = (kind & 2) != 0};
        EXPECT_LT(GradientError({form, {4, weights, 1.5}, (kind & 4) != 0}), kTolerance);
      }
    }
  }
}

TEST(GradientTest, TheCheckRejectsWeightsThatAreOnePercentOff) {
  EXPECT_GT(GradientError({.form = {.hidden = {19}}, .loss = {4}, .tamper = 0.01}),
            10 * kTolerance);
}

TEST(GradientTest, MatchesWithHistoryHiddenStateAndIntegrals) {
  for (int kind = 0; kind < 16; ++kind) {
    SCOPED_TRACE(kind);
    const Form form{.hidden = (kind & 1) != 0 ? std::vector{5, 17, 6} : std::vector<int>(),
                    .activation = Activation::kSilu,
                    .linear_path = true,
                    .gaussian = (kind & 2) != 0,
                    .hidden_state = 3,
                    .history = 4,
                    .corrector_hidden = (kind & 4) != 0 ? std::vector{9} : std::vector<int>(),
                    .integrals = {{0, 5, 0.1}, {2, 0, 0.05}, {4, 5, 3}}};
    const LossOptions loss{.horizon = 3, .balance = 0.5, .robust = 0.5};
    EXPECT_LT(GradientError({form, loss, true, (kind & 8) != 0 ? 2U : 0U}), kTolerance);
  }
}

using TargetGradientTest = OnEachTarget;
FARSTEP_ON_EACH_TARGET(TargetGradientTest);

// 20 steps of 32 lanes make several groups in the weight gradient.
TEST_P(TargetGradientTest, MatchesForOneStepAndForMany) {
  for (const std::size_t horizon : {1, 20}) {
    const Form form{.hidden = {33, 47}, .activation = Activation::kTanh, .gaussian = true};
    EXPECT_LT(GradientError({form, {horizon}, false}), kTolerance);
    const double rounded = GradientError({form, {horizon}, false, 0, Precision::kBfloat16});
    EXPECT_LT(rounded, HasBfloat16() ? 0.03 : kTolerance);
    EXPECT_EQ(rounded > kTolerance, HasBfloat16());
  }
}

}  // namespace
}  // namespace farstep::internal
