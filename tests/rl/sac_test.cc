#include "rl/sac.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

#include "rl/agent.h"

namespace farstep::internal {
namespace {

using Vector = std::vector<double>;

// A ReLU network in float64, which shares only the weights' layout with the real one.
struct Reference {
  explicit Reference(const Network& network)
      : layers(network.layers()), weights(network.weights().begin(), network.weights().end()) {}

  Vector operator()(Vector x) const {
    for (const Layer& layer : layers) {
      x.insert(x.begin() + layer.bias_row, 1);
      Vector y(layer.outputs);
      for (std::size_t o = 0; o < y.size(); ++o) {
        for (std::size_t i = 0; i < x.size(); ++i) {
          y[o] += x[i] * weights[layer.offset + i * layer.stride + o];
        }
        if (&layer != &layers.back()) y[o] = std::max(y[o], 0.0);
      }
      x = y;
    }
    return x;
  }

  std::vector<Layer> layers;
  Vector weights;
};

Network RandomNetwork(std::size_t inputs, std::size_t outputs, Random& random) {
  Network network({.inputs = inputs, .hidden = {19, 7}, .outputs = outputs});
  network.Randomize(random, 4);
  return network;
}

// 21 transitions of a batch of 30, so that there are spare lanes and other blocks.
class SacGradientTest : public testing::Test {
 protected:
  static constexpr RowLayout kLayout{.actions = 2, .features = 3};
  static constexpr std::size_t kUsed = 21;
  static constexpr double kBatch = 30;
  static constexpr double kDiscount = 0.9;
  static constexpr double kTemperature = 0.3;

  void SetUp() override {
    for (Floats* values : {&block.transitions(), &block.noise()}) {
      for (float& value : *values) value = static_cast<float>(random.Normal());
    }
    for (std::size_t l = 0; l < block.lanes(); ++l) {
      block.transitions()[kLayout.continues() * block.lanes() + l] = l % 3 == 0 ? 0 : 1;
    }
  }

  void Run() {
    block.Act();
    for (const std::size_t k : {0, 1}) block.Judge(k);
    for (const std::size_t k : {0, 1}) block.DifferentiateCritic(k, kDiscount, kTemperature);
    block.DifferentiateActor(kTemperature);
  }

  Vector Read(const Floats& rows, std::size_t first, std::size_t count, std::size_t lane) const {
    Vector values(count);
    for (std::size_t k = 0; k < count; ++k) values[k] = rows[(first + k) * block.lanes() + lane];
    return values;
  }

  // min Q(s, a) - T log p(a | s), for the action that the noise from that row gives.
  double SoftValue(const Reference& policy, const Twins& judges, std::size_t state_row,
                   std::size_t noise_row, std::size_t lane) {
    const Vector state = Read(block.transitions(), state_row, 3, lane);
    const Vector noise = Read(block.noise(), noise_row, 2, lane);
    const Vector head = policy(state);
    Vector inputs;
    double density = 1;
    for (std::size_t k = 0; k < 2; ++k) {
      const double deviation = std::exp(std::clamp(head[2 + k], -10.0, 2.0));
      const double u = head[k] + deviation * noise[k];
      inputs.push_back(std::tanh(u));
      density *= std::exp(-noise[k] * noise[k] / 2) * std::cosh(u) * std::cosh(u) /
                 (deviation * std::sqrt(2 * std::numbers::pi));
    }
    inputs.insert(inputs.end(), state.begin(), state.end());
    return std::min(Reference(judges[0])(inputs)[0], Reference(judges[1])(inputs)[0]) -
           kTemperature * std::log(density);
  }

  static void ExpectGradient(Network& network, const BackwardPass& pass,
                             const std::function<double(const Reference&)>& loss) {
    Team team(1);
    NetworkOptimizer optimizer(network, Optimizer::kAdam);
    ASSERT_GT(optimizer.Gather(std::array{&pass}, team), 1e-3) << "too small to expose a fault";
    Reference moved(network);
    for (const Layer& layer : network.layers()) {
      for (std::size_t k = 0; k < layer.inputs * layer.outputs; ++k) {
        const std::size_t i = layer.offset + k / layer.outputs * layer.stride + k % layer.outputs;
        moved.weights[i] += 1e-6;
        const double above = loss(moved);
        moved.weights[i] -= 2e-6;
        const double expected = (above - loss(moved)) / 2e-6;
        moved.weights[i] += 1e-6;
        // The reference is float64, so the bound covers the kernels' rounding.
        ASSERT_NEAR(optimizer.gradient()[i], expected, 2e-6 + 1e-4 * std::abs(expected)) << i;
      }
    }
  }

  void ExpectActorGradient() {
    Run();
    ExpectGradient(actor, block.actor_gradient(), [&](const Reference& policy) {
      double sum = 0;
      for (std::size_t l = 0; l < kUsed; ++l) {
        sum -= SoftValue(policy, critics, kLayout.state(), 2, l);
      }
      return sum / kBatch;
    });
  }

  Random random{3};
  Network actor = RandomNetwork(3, 4, random);
  Twins critics{RandomNetwork(5, 1, random), RandomNetwork(5, 1, random)};
  Twins targets{RandomNetwork(5, 1, random), RandomNetwork(5, 1, random)};
  SacBlock block{actor, critics, targets, kLayout, kUsed, 30};
};

TEST_F(SacGradientTest, CriticsMatchCentralDifferences) {
  Run();
  Vector goals;
  for (std::size_t l = 0; l < kUsed; ++l) {
    const Vector outcome = Read(block.transitions(), kLayout.reward(), 2, l);
    goals.push_back(outcome[0] + kDiscount * outcome[1] *
                                     SoftValue(Reference(actor), targets, kLayout.next(), 0, l));
  }
  for (const std::size_t k : {0, 1}) {
    ExpectGradient(critics[k], block.critic_gradient(k), [&](const Reference& critic) {
      double sum = 0;
      for (std::size_t l = 0; l < kUsed; ++l) {
        sum += std::pow(critic(Read(block.transitions(), 0, 5, l))[0] - goals[l], 2) / 2;
      }
      return sum / kBatch;
    });
  }
}

TEST_F(SacGradientTest, ActorMatchesCentralDifferences) {
  // Each critic has to be the lower one somewhere.
  const Layer& last = critics[0].layers().back();
  const Vector zeros(5);
  critics[0].weight(last, last.bias_row, 0) +=
      static_cast<float>(Reference(critics[1])(zeros)[0] - Reference(critics[0])(zeros)[0]);
  std::size_t first_lower = 0;
  for (std::size_t l = 0; l < kUsed; ++l) {
    const auto value = [&](const Network& critic) {
      return SoftValue(Reference(actor), {critic, critic}, kLayout.state(), 2, l);
    };
    first_lower += static_cast<std::size_t>(value(critics[0]) < value(critics[1]));
  }
  ASSERT_TRUE(first_lower > 2 && first_lower < kUsed - 2) << first_lower;
  ExpectActorGradient();
}

TEST_F(SacGradientTest, ActorMatchesAtTheBoundsOfTheDeviation) {
  const Layer& last = actor.layers().back();
  const Vector head = Reference(actor)({0, 0, 0});
  actor.weight(last, last.bias_row, 2) += static_cast<float>(2 - head[2]);
  actor.weight(last, last.bias_row, 3) += static_cast<float>(-10 - head[3]);
  ExpectActorGradient();
}

TEST(SacTest, BootstrapsAfterATimeOutButNotAfterATermination) {
  const Actor actor({.state = {"x"}, .action = {"u"}}, {4});
  Twins tens{Network({.inputs = 2, .outputs = 1}), Network({.inputs = 2, .outputs = 1})};
  for (Network& critic : tens) critic.weight(critic.layers()[0], 2, 0) = 10;
  for (const auto ending : {Episode::Ending::kTerminated, Episode::Ending::kTimedOut}) {
    const Episode episode{.rows = 4,
                          .states = {0, 1, 2, 3},
                          .actions = {0, 0, 0, NAN},
                          .outputs = {1, 1, 1, NAN},
                          .ending = ending};
    ReplayBuffer buffer(LayoutOf(actor), 3);
    std::vector<const float*> rows;
    for (std::size_t row = 0; row < 3; ++row) {
      AppendStep(actor, episode, row, &episode.states[row], &episode.states[row + 1], buffer);
      rows.push_back(buffer[row]);
    }
    rows.resize(kVector, buffer[0]);
    SacBlock block(actor.network, tens, tens, buffer.layout(), 3, 3);
    GatherBlock(rows, buffer.layout(), actor.scale, block.transitions().data());
    block.Act();
    for (const std::size_t k : {0, 1}) block.Judge(k);
    block.DifferentiateCritic(0, 0.9F, 0);
    EXPECT_FLOAT_EQ(block.targets()[0], 10);
    EXPECT_FLOAT_EQ(block.targets()[1], 10);
    EXPECT_FLOAT_EQ(block.targets()[2], ending == Episode::Ending::kTerminated ? 1 : 10);
  }
}

// One state, and the reward -10 (a - 0.3)^2 with no future.
struct Bandit {
  Bandit(std::vector<int> hidden, const SacSettings& settings)
      : agent(Actor({.state = {"x"}, .action = {"u"}}, std::move(hidden)), settings, 201,
              Random(0)) {
    for (int k = -100; k <= 100; ++k) {
      const float action = static_cast<float>(k) / 100;
      std::ranges::copy(std::array<float, 5>{action, 0, 0, -10 * std::pow(action - 0.3F, 2.0F), 0},
                        agent.real.Append());
    }
  }
  Agent agent;
};

TEST(SacTest, FindsTheBoltzmannPolicyOfTheTargetEntropy) {
  // The best policy is normal about 0.3, with variance T / 20 and entropy log(2 pi e T / 20) / 2.
  Bandit bandit({64, 64}, {.batch_size = 64, .learning_rate = 2e-3, .target_entropy = -0.5});
  Team team(1);
  SacSums sums;
  for (int update = 0; update < 4000; ++update) {
    const SacSums last = bandit.agent.sac.Update(bandit.agent.real, nullptr, team);
    if (update >= 3500) sums += last;
  }
  EXPECT_NEAR(-sums.log_density / sums.count, -0.5, 0.05);
  EXPECT_NEAR(bandit.agent.sac.temperature(), 20 * std::exp(-2) / (2 * std::numbers::pi), 0.05);
  ActorPass pass(bandit.agent.actor, 1);
  pass.Run(std::array{0.0F}.data(), nullptr);
  EXPECT_NEAR(pass.actions()[0], 0.3, 0.04);
}

TEST(SacTest, SlowCopiesFollowAtTheirRate) {
  Bandit bandit({20}, {.batch_size = 8, .learning_rate = 0.1, .target_rate = 0.25});
  Sac& sac = bandit.agent.sac;
  const Twins before = sac.targets();
  Team team(1);
  sac.Update(bandit.agent.real, nullptr, team);
  for (const std::size_t k : {0, 1}) {
    ASSERT_NE(sac.critics()[k].weights(), before[k].weights());
    for (std::size_t i = 0; i < before[k].weights().size(); ++i) {
      EXPECT_NEAR(sac.targets()[k].weights()[i],
                  0.75 * before[k].weights()[i] + 0.25 * sac.critics()[k].weights()[i], 1e-6);
    }
  }
}

TEST(SacTest, GivesTheSameWeightsOnAnyTeam) {
  for (const Precision precision : {Precision::kFloat32, Precision::kBfloat16}) {
    std::vector<Floats> weights;
    for (const int threads : {1, 2, 5}) {
      Bandit bandit({160, 160}, {.batch_size = 200, .precision = precision});
      Team team(threads);
      for (int k = 0; k < 5; ++k) bandit.agent.sac.Update(bandit.agent.real, nullptr, team);
      weights.push_back(bandit.agent.actor.network.weights());
      EXPECT_EQ(weights.back(), weights.front()) << threads;
    }
  }
}

}  // namespace
}  // namespace farstep::internal
