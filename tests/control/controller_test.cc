#include <chrono>
#include <numbers>
#include <thread>

#include "control/fixtures.h"
#include "control/knots.h"

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Pointwise;

class PlannerTest : public testing::TestWithParam<Planner> {};
INSTANTIATE_TEST_SUITE_P(, PlannerTest, testing::Values(Planner::kCem, Planner::kMppi));

TEST_P(PlannerTest, ComesNearTheCostOfTheLinearQuadraticRegulator) {
  double p = 1;  // The cost to go is (p - 1) x^2, since the first state is not charged.
  for (int k = 0; k < 200; ++k) p = 1 + 0.81 * p - std::pow(0.45 * p, 2) / (4 + 0.25 * p);
  Controller controller(
      ToModel(PlantP()),
      {.weight = {{"x", 1}, {"u", 4}}, .planner = GetParam(), .horizon = 16, .iterations = 8});
  double x = 2;
  double cost = 0;
  for (int step = 0; step < 60; ++step) {
    const double u = controller.Act(Row{x}).action[0];
    x = 0.9 * x + 0.5 * u;
    cost += x * x + 4 * u * u;
  }
  EXPECT_NEAR(cost / (4 * (p - 1)), 1.01, 0.0101);
}

TEST_P(PlannerTest, KeepsToBoundsAndNeverPrefersNotANumber) {
  // The state overflows once u passes `edge`. The cost does not look at the state.
  const auto decide = [](float edge, const auto& check) {
    Ensemble model = Unscaled({.state = {"x"}, .action = {"u"}}, {.hidden = {1}}, 20);
    Weight(model.members[0], 0, 1, 0) = 0x1p100F;
    Weight(model.members[0], 0, 2, 0) = -edge * 0x1p100F;
    Weight(model.members[0], 1, 1, 0) = 0x1p100F;
    const auto in_bounds = [](const Plans& plans, std::span<double> /*costs*/) {
      for (std::size_t step = 0; step < plans.steps; ++step) {
        for (const double u : plans.actions(step, 0)) ASSERT_TRUE(u >= 2 && u <= 3) << u;
      }
    };
    Controller controller(ToModel(model),
                          {.target = {{"u", 10}},
                           .action_low = {{"u", 2}},
                           .action_high = {{"u", 3}},
                           .fallback = {{"u", -7}},
                           .planner = GetParam(),
                           .horizon = 3,
                           .iterations = 6},
                          {.function = in_bounds});
    check(controller.Act(Row{0}));
  };
  decide(50, [](const Decision& decision) { EXPECT_NEAR(decision.action[0], 3, 0.01); });
  decide(2.5, [](const Decision& decision) {
    EXPECT_EQ(decision.status, ControlStatus::kPlanned);
    EXPECT_THAT(decision.plan, Each(testing::AllOf(testing::Le(2.5), testing::Gt(2.45))));
  });
  decide(0, [](const Decision& decision) {
    EXPECT_EQ(decision.status, ControlStatus::kFailed);
    EXPECT_THAT(decision.action, ElementsAre(-7));
    EXPECT_TRUE(decision.plan.empty());
  });
}

TEST_P(PlannerTest, IsHeldNearTheTrainingDataOrFlagged) {
  const auto settle = [](std::optional<double> caution, double bound) {
    ControllerOptions options{.target = {{"x", 20}}, .planner = GetParam(), .caution = caution};
    if (bound > 0) options.action_low["*"] = -(options.action_high["*"] = bound);
    Controller controller(ToModel(PlantP({}, 0.2)), options);
    const double action = RunOnP(controller, 30).actions.back();
    return std::pair(action, controller.Act(Row{1}).outside);
  };
  EXPECT_THAT(settle({}, 0), testing::Pair(DoubleNear(0.2, 1e-3), std::nullopt));
  EXPECT_THAT(settle(0, 1), testing::Pair(DoubleNear(1, 1e-2), 1));
  // The plant of the logs saturates at 0.3.
  EXPECT_NEAR(settle({}, 1).first, 0.25, 0.05);
}

TEST(ControllerTest, KeepsToTheRateFromTheActionInForce) {
  Controller controller(ToModel(PlantP()), {.target = {{"x", 4}}, .action_rate = {{"u", 0.05}}});
  double last = -0.5;
  for (int step = 0; step < 25; ++step) {
    const Decision decision = controller.Act(Row{0}, step == 0 ? Row{last} : Row{});
    for (double before = last; const double u : decision.plan)
      ASSERT_LE(std::abs(u - std::exchange(before, u)), 0.05 + 1e-12);
    last = decision.action[0];
  }
  EXPECT_GT(last, 0.6);
  EXPECT_LE(controller.Act(Row{0}, Row{-1}).action[0], -0.95 + 1e-12);
}

TEST(ControllerTest, AllowsForCommandsInFlight) {
  const auto worst_error = [](int assumed) {
    Controller controller(ToModel(PlantP()), {.target = {{"x", 1}}, .knots = 10, .delay = assumed});
    const Row states = RunOnP(controller, 60, 3).states;
    return std::ranges::max(std::span(states).subspan(10)) - 1;
  };
  EXPECT_LT(worst_error(3), 0.05);
  EXPECT_GT(worst_error(0), 0.5);
}

TEST(ControllerTest, MeetsEachRowOfAReferenceOnTime) {
  Row reference;
  for (int row = 0; row < 50; ++row) reference.push_back(std::sin(0.2 * row));
  for (const int delay : {0, 2}) {
    Controller controller(ToModel(PlantP()), {.knots = 10, .iterations = 6, .delay = delay});
    controller.SetTarget("x", reference);
    const Row states = RunOnP(controller, 70, delay).states;
    // A row early or late would be off by 0.2.
    for (std::size_t row = 6; row < 70; ++row)
      EXPECT_NEAR(states[row - 1], reference[std::min<std::size_t>(row, 49)], 0.06) << row;
    controller.Reset();
    EXPECT_EQ(RunOnP(controller, 70, delay).states, states);
  }
}

TEST(ControllerTest, CancelsAHeldOrForecastDisturbance) {
  // x' = x + wind + u.
  Ensemble model = Unscaled({.state = {"x"}, .action = {"wind", "u"}, .disturbance = {"wind"}});
  Weight(model.members[0], 0, 1, 0) = Weight(model.members[0], 0, 2, 0) = 1;
  Controller controller(Model::FromBytes(ToModel(model).ToBytes()),
                        {.target = {{"x", 0}}, .horizon = 3, .iterations = 12});
  EXPECT_THAT(controller.actions(), ElementsAre("u"));
  EXPECT_THAT([&] { controller.Act(Row{0}); }, Refuses("\"wind\" has no value"));
  controller.SetDisturbance("wind", Row{0.4});
  EXPECT_THAT(controller.Act(Row{0}).plan, Each(DoubleNear(-0.4, 0.02)));
  controller.SetDisturbance("wind", Row{0.1, -0.3, 0.5});
  EXPECT_THAT(controller.Act(Row{0}).plan, Pointwise(DoubleNear(0.02), Row{-0.1, 0.3, -0.5}));
  EXPECT_THAT(controller.Act(Row{0}).plan, Pointwise(DoubleNear(0.02), Row{0.3, -0.5, -0.5}));
}

TEST(ControllerTest, TakesTheShortWayRoundToAnAngleOrARotation) {
  Ensemble model = Unscaled({.state = {"yaw", "w", "x", "y", "z"},
                             .action = {"turn", "roll"},
                             .angles = {{"yaw"}},
                             .quaternions = {{"w", "x", "y", "z"}}});
  Weight(model.members[0], 0, 11, 0) = Weight(model.members[0], 0, 12, 1) = 1;
  // The target is a roll of 0.3, with the quaternion's other sign.
  Controller controller(ToModel(model), {.target = {{"yaw", -3.13},
                                                    {"w", -std::cos(0.15)},
                                                    {"x", -std::sin(0.15)},
                                                    {"y", 0},
                                                    {"z", 0}},
                                         .horizon = 1,
                                         .iterations = 8});
  EXPECT_THAT(controller.Act(Row{3.1, 1, 0, 0, 0}).action,
              Pointwise(DoubleNear(0.005), Row{2 * std::numbers::pi - 6.23, 0.3}));
}

TEST(ControllerTest, AddsALearnedRewardAndACostFunction) {
  // The reward is u and the cost 2 u^2, so the best u is 1/4.
  Ensemble model = Unscaled({.state = {"x"}, .action = {"u"}, .output = {"gain"}});
  Weight(model.members[0], 0, 1, 1) = 1;
  const auto effort = [](const Plans& plans, std::span<double> costs) {
    for (std::size_t k = 0; k < plans.count; ++k)
      costs[k] = 2 * std::pow(plans.actions(0, 0)[k], 2);
  };
  Controller controller(ToModel(model), {.reward = "gain", .horizon = 1}, {.function = effort});
  const Decision decision = controller.Act(Row{0});
  EXPECT_NEAR(decision.action[0], 0.25, 0.01);
  EXPECT_NEAR(decision.cost, -0.125, 1e-3);
}

TEST(ControllerTest, ForecastsAsTheModelDoesFromItsFilteredState) {
  const Dataset data = MixedLogs();
  Ensemble ensemble =
      RandomModel(data, {.hidden = {20}, .hidden_state = 2, .history = 6}, 3).ensemble();
  ensemble.independent = true;
  const Model model = ToModel(ensemble);
  Controller controller(model, {.target = {{"p", 0}}, .horizon = 4, .particles = 3});
  const std::span<const double> states = data.episodes[0].states;
  Row actions;
  Decision decision;
  for (std::size_t row = 0; row < 5; ++row) {
    decision = controller.Act(states.subspan(7 * row, 7));
    const auto taken = row < 4 ? decision.action : decision.plan;
    actions.insert(actions.end(), taken.begin(), taken.end());
  }
  EXPECT_THAT(
      decision.forecast,
      Pointwise(DoubleNear(1e-4), model.Predict({1, 5, 4, states.first(35), actions}).states));
}

TEST(ControllerTest, ParticlesSampleTheMembersAndTheirNoise) {
  // Members move x by 1 or by -1, and add noise of variance 1.
  Ensemble model = Unscaled({.state = {"x"}, .action = {"u"}}, {.gaussian = true});
  model.members.push_back(model.members[0]);
  Weight(model.members[0], 0, 2, 0) = 1;
  Weight(model.members[1], 0, 2, 0) = -1;
  for (const auto& [propagation, variance] : {std::pair(Propagation::kExpectation, 100),
                                              {Propagation::kTsInfinity, 110},
                                              {Propagation::kTs1, 20}}) {
    const auto square = [](const Plans& plans, std::span<double> costs) {
      for (std::size_t k = 0; k < plans.count; ++k) costs[k] = std::pow(plans.states(9, 0)[k], 2);
    };
    Controller controller(ToModel(model),
                          {.samples = 16, .particles = 1000, .propagation = propagation},
                          {.function = square});
    // Three standard errors.
    EXPECT_NEAR(controller.Act(Row{0}).cost, variance, variance > 50 ? 6 : 3);
  }
}

TEST(ControllerTest, FallsBackOnABadObservationAndThenGoesOn) {
  Controller controller(ToModel(PlantP({.history = 2})),
                        {.target = {{"x", 4}}, .fallback = {{"*", 0.1}}});
  for (int round = 0; round < 2; ++round) {
    const Decision blind = controller.Act(Row{std::nan("")});
    EXPECT_EQ(blind.status, ControlStatus::kBadObservation);
    EXPECT_THAT(blind.action, ElementsAre(0.1));
    EXPECT_GT(controller.Act(Row{0}).action[0], 0.5);
  }
}

TEST(ControllerTest, ReturnsTheBestPlanSoFarAtTheDeadline) {
  ControllerOptions options{.target = {{"x", 4}}, .iterations = 1000, .deadline = 0.5};
  int calls = 0;
  const auto stall = [&](const Plans& /*plans*/, std::span<double> /*costs*/) {
    if (++calls == 2) std::this_thread::sleep_for(std::chrono::milliseconds(500));
  };
  Controller controller(ToModel(PlantP()), options, {.function = stall});
  const Decision decision = controller.Act(Row{0});
  EXPECT_EQ(decision.status, ControlStatus::kCutShort);
  EXPECT_EQ(decision.plans, 2 * 128 + 16);
  EXPECT_GT(decision.action[0], 0.5);

  options.deadline = 1e-12;
  Controller hurried(ToModel(PlantP()), options);
  EXPECT_EQ(hurried.Act(Row{0}).plans, 16);
  EXPECT_NEAR(RunOnP(hurried, 100).states.back(), 4, 0.5);
}

TEST(ControllerTest, TheSeedAndNotTheThreadsDecidesTheActions) {
  const auto run = [](std::uint64_t seed, int threads) {
    Controller controller(ToModel(PlantP({.gaussian = true})), {.target = {{"x", 1}},
                                                                .samples = 320,
                                                                .particles = 3,
                                                                .propagation = Propagation::kTs1,
                                                                .seed = seed,
                                                                .threads = threads});
    return RunOnP(controller, 10).actions;
  };
  EXPECT_EQ(run(0, 1), run(0, 3));
  EXPECT_NE(run(0, 1), run(1, 1));
}

TEST(ControllerTest, SaysWhatIsWrongWithItsOptions) {
  const Model model = ToModel(PlantP());
  const auto refuses = [&](const ControllerOptions& options, const char* text) {
    EXPECT_THAT([&] { Controller(model, options).Act(Row{0}); }, Refuses(text));
  };
  refuses({}, "has no cost");
  refuses({.target = {{"y", 0}}}, R"(target names "y", which is no such column. Choose from "x")");
  refuses({.target = {{"x", std::nan("")}}}, "The target of \"x\" is not finite");
  refuses({.weight = {{"x", -1}}}, "The weight of \"x\" is -1");
  refuses({.reward = "reward"}, "The model has none");
  refuses({.action_low = {{"u", 2}}}, "The bounds of \"u\" are 2 to 1");
  refuses({.action_rate = {{"x", 1}}}, "action_rate names \"x\"");
  refuses({.horizon = 5, .horizon_seconds = 1}, "not both");
  refuses({.horizon_seconds = 1e6}, "horizon is 100000000. Give 1 to 10000");
  refuses({.elites = 129}, "elites is 129. Give 1 to 128");
  refuses({.horizon = 1000, .knots = 1000, .samples = 1'000'000}, "Lower samples");
  refuses({.deadline = 0}, "deadline is 0");
  EXPECT_THAT([&] { Controller(model, {}).Act(Row{0, 0}); }, Refuses("has 2 values. Give 1"));
}

TEST(KnotsTest, AShiftedPlanIsTheRestOfTheLastOne) {
  Random random(0);
  for (const auto& [horizon, count] : {std::pair(25, 8), {12, 12}, {7, 2}, {9, 1}, {1, 1}}) {
    Knots knots(Settings(PlantP(), {.horizon = horizon, .knots = count}));
    Row plan(knots.most_rows());
    const auto actions = [&, steps = horizon] {
      Row values(steps);
      for (int step = 0; step < steps; ++step)
        knots.Interpolate(step, 0, plan.data(), 1, 1, &values[step]);
      return values;
    };
    for (int shift = 0; shift < 30; ++shift) {
      for (double& value : plan) value = random.Normal();
      Row expected = actions();
      expected.push_back(expected.back());
      knots.Shift(plan);
      ASSERT_LE(knots.rows(), plan.size());
      ASSERT_GE(knots.rows() * CeilDivide(horizon, count), horizon);
      ASSERT_THAT(actions(), Pointwise(DoubleNear(1e-12), std::span(expected).subspan(1)));
    }
  }
}

}  // namespace
}  // namespace farstep::internal
