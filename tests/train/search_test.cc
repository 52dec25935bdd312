
#include "farstep/fit.h"
#include "farstep/tracker.h"
#include "support/logs.h"
#include "train/tournament.h"

namespace farstep::internal {
namespace {

using testing::Contains;
using testing::HasSubstr;

const FitOptions kQuick{.horizon = 50, .effort = Effort::kQuick};

double IngredientError(const FitResult& result, const std::string& name) {
  return std::ranges::find(result.ingredients, name, &Ingredient::name)->validation_error;
}

TEST(SearchTest, ALinearPlantGetsTheLinearModel) {
  const FitResult result = Fit(FirstOrderLogs(), kQuick);
  EXPECT_THAT(result.model.description(), HasSubstr("LIN"));
  EXPECT_LT(result.scores.channels[0].mean_rmse, 1e-5);
}

TEST(SearchTest, HistoryFiltersSensorNoiseAndWorksRowByRow) {
  const LogOptions noisy{.lengths = std::vector<std::size_t>(20, 300), .sensor_noise = 0.15};
  const FitResult result = Fit(PendulumLogs(noisy), {.horizon = 20, .effort = Effort::kQuick});
  EXPECT_LT(IngredientError(result, "multi-step loss"),
            IngredientError(result, "one-step network"));
  EXPECT_LT(IngredientError(result, "history and hidden state"),
            0.9 * IngredientError(result, "multi-step loss"));

  // The noise has its own draws, so both logs follow the same path.
  const Episode seen =
      PendulumLogs({.lengths = {5000}, .sensor_noise = 0.15, .seed = 1}).episodes[0];
  const Dataset clean = PendulumLogs({.lengths = {5000}, .seed = 1});
  Tracker tracker(result.model);
  Moments error;
  for (std::size_t row = 0; row < seen.rows; ++row) {
    tracker.Observe({&seen.states[2 * row], 2});
    error.Add(tracker.state()[0] - clean.episodes[0].states[2 * row]);
    tracker.Step({&seen.actions[row], 1});
  }
  EXPECT_LT(error.rms(), 0.15 / 3) << result.model.description();
  EXPECT_GT(Evaluate(result.model, clean, {.history = 0}).mean_r2, 0.9);
}

// x' = 1.05 x + 0.1 u + 0.1 sin x, held near 0 by a controller that sees it without the noise.
TEST(SearchTest, ACausalFitKeepsTheEffectOfActionsUnderFeedback) {
  Dataset data = FirstOrderLogs({.lengths = std::vector<std::size_t>(20, 300)});
  Random random(1);
  for (Episode& e : data.episodes) {
    double x = 0;
    for (std::size_t row = 0; row < e.rows; ++row) {
      e.states[row] = x + 0.15 * random.Normal();
      e.actions[row] -= 3 * x;
      x = 1.05 * x + 0.1 * e.actions[row] + 0.1 * std::sin(x);
    }
  }
  const auto miss = [&](bool causal) {
    const Model model =
        Fit(data, {.horizon = 20, .effort = Effort::kQuick, .causal = causal}).model;
    Tracker tracker(model);
    for (int row = 0; row < 20; ++row) {
      tracker.Observe(Row{0});
      tracker.Step(Row{0});
    }
    for (const double push : {1, 0, 0, 0}) tracker.Step(Row{push});
    return std::abs(tracker.state()[0] - 0.1 * std::pow(1.15, 3));
  };
  EXPECT_LT(miss(true), 0.7 * miss(false));
}

TEST(SearchTest, ModelsADelayedAction) {
  Dataset data = Simulate({.state = {"x"}, .action = {"now", "late"}},
                          [](const Row& x, const Row&, Random&) { return x; });
  for (Episode& e : data.episodes) {
    for (std::size_t row = 0; row + 1 < e.rows; ++row) {
      e.states[row + 1] = 0.9 * e.states[row] + 0.5 * e.actions[2 * row] +
                          (row < 3 ? 0 : 0.5 * e.actions[2 * row - 5]);
    }
  }
  const FitResult result = Fit(data, kQuick);
  EXPECT_GT(result.scores.mean_r2, 0.999);
  EXPECT_LT(result.baselines.at(1).mean_r2, 0.7);
}

TEST(SearchTest, FindsThePoleUnderSensorNoiseAsLargeAsTheSignal) {
  const Plant plant = [](const Row& x, const Row&, Random& random) {
    return Row{0.9 * x[0] + std::sqrt(0.19) * random.Normal()};
  };
  const Dataset data = Simulate({.state = {"x"}}, plant,
                                {.lengths = std::vector<std::size_t>(20, 1000), .sensor_noise = 1});
  const Model model = Fit(data, {.horizon = 10, .effort = Effort::kQuick}).model;
  const auto response = [&](std::size_t step) {
    const auto from = [&](double level) {
      return model.Predict({1, 21, 10, Row(21, level), {}}).states[step];
    };
    return from(1) - from(-1);
  };
  // A one-step fit gives 0.45.
  EXPECT_NEAR(std::pow(response(8) / response(0), 1.0 / 8), 0.9, 0.03);
}

TEST(SearchTest, FindsAWorldPositionAndWorksFarFromTheLogs) {
  const Plant cart = [](const Row& x, const Row& u, Random& random) {
    const double speed = x[1] - 0.1 * x[1] * std::abs(x[1]) + 0.3 * u[0] + 0.02 * random.Normal();
    return Row{x[0] + 0.01 * (x[1] + speed) / 2, speed};
  };
  const Schema schema{.state = {"x", "v"}, .action = {"u"}};
  FitOptions options{.horizon = 20, .history = 0, .effort = Effort::kQuick};
  options.test = Simulate(schema, cart, {.start = {1000, 0}, .seed = 1});
  const FitResult result =
      Fit(Simulate(schema, cart, {.lengths = std::vector<std::size_t>(30, 200)}), options);
  EXPECT_THAT(result.structure, Contains(HasSubstr("does not depend on the value of \"x\"")));
  EXPECT_THAT(result.structure, Contains(HasSubstr("\"x\" is the integral of \"v\", times 0.01")));
  EXPECT_LT(result.scores.channels[0].rmse.back(), 0.01);
}

TEST(SearchTest, ARandomWalkHasNoSkillOverHoldLast) {
  const Plant walk = [](const Row& x, const Row&, Random& random) {
    return Row{x[0] + 0.1 * random.Normal()};
  };
  const FitResult result = Fit(
      Simulate({.state = {"x"}}, walk, {.lengths = std::vector<std::size_t>(200, 1000)}), kQuick);
  EXPECT_EQ(result.model.description(), "hold-last");
  EXPECT_NEAR(result.model.Predict({1, 1, 50, Row{0}, {}}).high.back(), 1.16, 0.1);
}

TEST(SearchTest, NeitherTestLogsNorThreadsChangeTheFile) {
  Dataset data = PendulumLogs({.lengths = std::vector<std::size_t>(12, 160), .sensor_noise = 0.05});
  FitOptions options = kQuick;
  const FitResult first = Fit(data, options);
  ASSERT_EQ(first.split.back().role, "test");
  ASSERT_FALSE(first.model.ensemble().bands.empty());
  Random random(0);
  for (Episode& episode : data.episodes) {
    if (std::ranges::count(first.split.back().episodes, episode.name) == 0) continue;
    for (double& value : episode.states) value = 100 * random.Normal();
  }
  options.threads = 3;
  const FitResult second = Fit(data, options);
  EXPECT_LT(second.scores.mean_r2, 0.1);
  EXPECT_TRUE(second.model.ToBytes() == first.model.ToBytes());
}

TEST(SearchTest, APolynomialThatOnlyTiesUnderMuchNoiseIsNotTheTrueForm) {
  const auto entry = [](double error) { return Entry{.error = error, .training_error = error}; };
  EXPECT_TRUE(IsTrueForm(entry(0.004), entry(0.004)));
  EXPECT_FALSE(IsTrueForm(entry(0.25), entry(0.25)));
  EXPECT_TRUE(IsTrueForm(entry(0.05), entry(0.25)));
}

TEST(SearchTest, APolynomialThatOnlyTiesNeedsMostOfItsMembers) {
  const Entry network{.error = 0.004};
  EXPECT_FALSE(HoldsUp({.error = 0.004}, network, 2, 16));
  EXPECT_FALSE(HoldsUp({.error = 0.004}, network, 1, 2));
  EXPECT_TRUE(HoldsUp({.error = 0.004}, network, 3, 4));
  EXPECT_TRUE(HoldsUp({.error = 0.001}, network, 1, 4));
}

TEST(SearchTest, ACopiedLogIsUsedOnce) {
  Dataset data = FirstOrderLogs();
  data.episodes.push_back(data.episodes[3]);
  data.episodes.back().name = "copy";
  const FitResult result = Fit(data, kQuick);
  EXPECT_THAT(result.notes, Contains(HasSubstr("\"copy\"")));
  for (const DataPart& part : result.split)
    EXPECT_THAT(part.episodes, testing::Not(Contains("copy")));
}

TEST(SearchTest, StoppingEarlyKeepsTheBestModelSoFar) {
  const Dataset data = PendulumLogs();
  const FitResult limited = Fit(data, {.effort = Effort::kThorough, .time_limit = 0});
  EXPECT_EQ(limited.stop_reason, StopReason::kTimeLimit);
  EXPECT_GT(limited.scores.mean_r2, limited.baselines[0].mean_r2);
  const FitResult interrupted =
      Fit(data, {.progress = [](const Progress& progress) { return progress.fraction < 0.09; }});
  EXPECT_EQ(interrupted.stop_reason, StopReason::kInterrupted);
  EXPECT_GT(interrupted.scores.mean_r2, 0.99);
}

TEST(RefitTest, KeepsAGaussianHeadCalibrated) {
  const auto logs = [](double pole) {
    return Simulate({.state = {"x"}, .action = {"u"}},
                    [=](const Row& x, const Row& u, Random& random) {
                      return Row{pole * x[0] + 0.5 * u[0] + 0.1 * random.Normal()};
                    },
                    {.lengths = std::vector<std::size_t>(20, 300)});
  };
  FitOptions options{.horizon = 5, .effort = Effort::kQuick};
  options.init =
      Fit(logs(0.9), {.model = ModelKind::kP, .hidden = std::vector{4}, .learning_rate = 5e-3})
          .model;
  const Row zeros(20'000);
  const Model model = Fit(logs(0.7), options).model;
  const Forecast samples = model.Predict({zeros.size(), 1, 1, zeros, zeros}, {Propagation::kTs1});
  Moments steps;
  for (const double x : samples.states) steps.Add(x);
  EXPECT_NEAR(steps.deviation(), 0.1, 0.015);
}

TEST(RefitTest, FollowsAChangedPlant) {
  const Model saved = Fit(FirstOrderLogs(), kQuick).model;
  const Dataset changed = Simulate(saved.schema(), [](const Row& x, const Row& u, Random&) {
    return Row{0.8 * x[0] + 0.7 * u[0]};
  });
  FitOptions options = kQuick;
  options.init = saved;
  const FitResult result = Fit(changed, options);
  EXPECT_GT(result.scores.mean_r2, 0.9999);
  EXPECT_LT(result.baselines.back().mean_r2, 0.9);
}

}  // namespace
}  // namespace farstep::internal
