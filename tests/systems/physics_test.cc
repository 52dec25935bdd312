// Each built-in system against a closed form, a conserved quantity or a published figure.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "farstep/system.h"

namespace farstep {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using Row = std::vector<double>;
using Parameters = std::map<std::string, std::string>;

std::unique_ptr<System> Make(const std::string& name, Parameters parameters = {}) {
  SystemOptions options;
  options.parameters = std::move(parameters);
  return MakeSystem(name, options);
}

Row Advanced(const System& system, Row state, const Row& action, int steps) {
  for (int k = 0; k < steps; ++k) system.equations()->Advance(state.data(), action.data(), 1);
  return state;
}

double Norm(std::span<const double> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

TEST(CartPoleTest, ConservesEnergyAndGainsTheForcesMomentum) {
  const auto system = Make("cartpole");
  const auto energy = [](const Row& s) {
    return 0.55 * s[1] * s[1] + 0.05 * std::cos(s[2]) * (s[1] * s[3] + 9.8) + s[3] * s[3] / 60;
  };
  const auto momentum = [](const Row& s) { return 1.1 * s[1] + 0.05 * std::cos(s[2]) * s[3]; };
  const Row start{0, 0.3, 0.4, 0};
  const Row end = Advanced(*system, start, {0.1}, 100);
  EXPECT_NEAR(energy(end) - energy(start), 1 * (end[0] - start[0]), 1e-4);  // The work of 1 N.
  EXPECT_NEAR(momentum(end) - momentum(start), 2, 1e-5);
}

Row Gain(const std::string& authors) {
  const Feedback lqr =
      Make("cartpole", {{"authors", authors}, {"gain_high", "1"}})->OwnController(0);
  Row gain(4);
  for (std::size_t k = 0; k < 4; ++k) {
    Row state(4);
    state[k] = -1;
    lqr(state, {&gain[k], 1});
  }
  return gain;
}

TEST(CartPoleTest, TheGainsAreThePublishedOneAndSciPys) {
  EXPECT_THAT(Gain("true"), Pointwise(DoubleNear(1e-5), {-0.70711, -4.29062, -37.45394, -8.0665}));
  // From solve_continuous_are on central differences of the equations, over the 10 N of an action.
  EXPECT_THAT(Gain("false"),
              Pointwise(DoubleNear(1e-6), {-0.0707107, -0.1626977, -2.8776669, -0.7310090}));
}

TEST(SwingUpTest, TheRewardIsTheProductOfItsFourTerms) {
  const auto system = Make("swingup");
  const auto reward = [&](const Row& state, double force) {
    double value = 0;
    system->equations()->Reward(state.data(), &force, 1, &value);
    return value;
  };
  EXPECT_NEAR(reward({0, 1, 0, 3, 0}, 0), 1, 1e-14);
  EXPECT_NEAR(reward({0, 1.2, 0, 0, 0}, 0), 1, 1e-14);
  EXPECT_NEAR(reward({-2, 0, 1, 0, 5}, 7), 0.5 * 0.55 * 0.55 * 0.8, 1e-14);
}

TEST(QuadrotorTest, HoversAndFallsSidewaysWhenTilted) {
  const auto system = Make("quadrotor", {{"position", "true"}});
  const Row hover(4, (system->info().action_low[0] + system->info().action_high[0]) / 2);
  EXPECT_THAT(Advanced(*system, Row(12), hover, 500), Pointwise(DoubleNear(1e-9), Row(12)));
  // Nose up while facing +y, it backs away along -y and sinks, for 2 s.
  Row tilted(12);
  tilted[4] = 0.3;
  tilted[5] = std::numbers::pi / 2;
  const double back = -2 * 9.81 * std::sin(0.3);
  const double down = 2 * 9.81 * (1 - std::cos(0.3));
  EXPECT_THAT(
      Advanced(*system, tilted, hover, 40),
      Pointwise(DoubleNear(1e-9), Row{0, back, down, 0, 0.3, tilted[5], 0, 0, 0, 0, back, down}));
}

TEST(QuadrotorTest, WithoutTorqueItsAngularMomentumIsFixedInTheWorld) {
  const auto momentum = [](const Row& s) {
    Row m{2.3951 * s[6], 2.3951 * s[7], 3.2347 * s[8]};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      double& a = m[(axis + 1) % 3];
      double& b = m[(axis + 2) % 3];
      const double cosine = std::cos(s[3 + axis]);
      const double sine = std::sin(s[3 + axis]);
      std::tie(a, b) = std::pair(cosine * a - sine * b, sine * a + cosine * b);
    }
    return m;
  };
  const Row start{0, 0, 0, 0.2, -0.1, 1, 0.5, -0.7, 3};
  EXPECT_THAT(momentum(Advanced(*Make("quadrotor"), start, Row(4, 0.2), 60)),
              Pointwise(DoubleNear(1e-4), momentum(start)));
}

TEST(QuadrotorTest, ItsPdLevelsItAndOnlyTheAuthorsOneDives) {
  for (const bool authors : {false, true}) {
    const Dataset data =
        Simulate(*Make("quadrotor", {{"authors", authors ? "true" : "false"}}), {.episodes = 50});
    EXPECT_THAT(std::stoi(data.episodes.back().name),
                testing::AllOf(testing::Gt(49), testing::Lt(62)));
    for (const Episode& episode : data.episodes) {
      const std::span<const double> last = std::span(episode.states).last(9);
      ASSERT_EQ(episode.rows, 501);
      EXPECT_LT(std::max(std::abs(last[3]), std::abs(last[4])), 5 * std::numbers::pi / 180);
      // 25 s under gravity and four motors at a duty of 0.25.
      EXPECT_NEAR(last[2], authors ? 25 * (9.81 + 4 * 0.10375 / 0.035) : 0, 15);
    }
  }
}

TEST(LorenzTest, RestsAtItsFixedPointAndDecaysAlongZ) {
  const auto system = Make("lorenz");
  const Row fixed{std::sqrt(2.667 * 27), std::sqrt(2.667 * 27), 27};
  EXPECT_THAT(Advanced(*system, fixed, {}, 20), Pointwise(DoubleNear(1e-10), fixed));
  EXPECT_NEAR(Advanced(*system, {0, 0, 1}, {}, 20)[2], std::exp(-2.667), 1e-10);
  // From SciPy's DOP853 at a tolerance of 1e-13, after 1 s.
  EXPECT_THAT(Advanced(*system, {5, 6, 7}, {}, 20),
              Pointwise(DoubleNear(1e-5), {-7.2941717, -3.0696383, 30.5919127}));
}

TEST(IntegratorTest, FollowsAParabolaAtAnyRate) {
  for (const double rate : {0.5, 10.0, 70.0}) {
    const Episode log =
        Simulate(*MakeSystem("integrator", {.sample_rate = rate}), {.episodes = 1}).episodes[0];
    ASSERT_EQ(log.rows, 10 * rate + 1);
    EXPECT_NEAR(log.states[2 * log.rows - 2],
                log.states[0] + 10 * log.states[1] + 50 * log.actions[0], 1e-10);
  }
}

TEST(ScalarTest, IsAPowerOfTheta) {
  const auto system = Make("scalar", {{"theta", "-0.5"}, {"start_low", "4"}, {"start_high", "4"}});
  EXPECT_THAT(Simulate(*system).episodes[0].states, testing::ElementsAre(4, -2, 1));
}

TEST(StateSpaceSystemTest, EveryPoleIsTheGivenOne) {
  // By Cayley and Hamilton, (A - 0.9)^3 = 0, whatever C is.
  const auto system = MakeSystem(
      "statespace", {.parameters = {{"pole", "0.9"}, {"input_gain", "0"}, {"random_c", "true"}},
                     .process_noise = {0}});
  const Row s = Simulate(*system).episodes[0].states;
  for (std::size_t c = 0; c < 3; ++c) {
    EXPECT_NEAR(s[9 + c] - 2.7 * s[6 + c] + 2.43 * s[3 + c], 0.729 * s[c], 1e-12);
    EXPECT_GT(std::abs(s[6 + c] - 1.8 * s[3 + c] + 0.81 * s[c]), 1e-5);
  }
}

TEST(StateSpaceSystemTest, MatricesAreFixedUnlessRedrawnAndRegularizingBoundsThem) {
  const auto response = [](const Parameters& parameters, std::uint64_t seed) {
    const auto system = Make("statespace", parameters);
    Row state(system->info().schema.state.size());
    system->Reset(seed, state);
    return Advanced(*system, Row(state.size(), 1), {0}, 1);
  };
  EXPECT_EQ(response({}, 1), response({}, 2));
  EXPECT_NE(response({}, 1), response({{"matrix_seed", "1"}}, 1));
  EXPECT_NE(response({{"redrawn", "true"}}, 1), response({{"redrawn", "true"}}, 2));
  EXPECT_NEAR(response({{"dimension", "81"}}, 1)[0] - 0.5,
              27 * (response({{"dimension", "81"}, {"regularized", "true"}}, 1)[0] - 0.5), 1e-12);
}

TEST(StateSpaceSystemTest, TheAuthorsSettingsGiveTheirTablesLabels) {
  // Lambert et al., Table 1: the pole, and the mean norms of a change and of a state.
  for (const auto& [pole, change, size] :
       {std::tuple{"0.1", 0.018, 0.012}, {"0.75", 0.029, 0.134}}) {
    const auto system =
        Make("statespace",
             {{"pole", pole}, {"redrawn", "true"}, {"input_gain", "0"}, {"random_c", "true"}});
    std::array<double, 2> means{};
    const Dataset data = Simulate(*system, {.episodes = 500, .drop_first_row = true});
    for (const Episode& episode : data.episodes) {
      for (const double* s = &episode.states[3]; s < &episode.states.back(); s += 3) {
        means[0] += Norm(Row{s[0] - s[-3], s[1] - s[-2], s[2] - s[-1]}) / (500 * 99);
        means[1] += Norm({s, 3}) / (500 * 99);
      }
    }
    EXPECT_NEAR(means[0] / change, 1, 0.15);
    EXPECT_NEAR(means[1] / size, 1, 0.15);
  }
}

}  // namespace
}  // namespace farstep
