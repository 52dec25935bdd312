
#include <iostream>

#include "farstep/fit.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

FitOptions Small(ModelKind kind) {
  return {
      .horizon = 50, .model = kind, .hidden = std::vector{16}, .epochs = 15, .learning_rate = 5e-3};
}

Dataset Transformed(Dataset data, double scale, double offset) {
  for (Episode& episode : data.episodes) {
    for (double& value : episode.states) value = scale * value + offset;
  }
  return data;
}

TEST(NamedTest, EveryNetworkLearnsAFirstOrderPlant) {
  for (int kind = 0; kind <= static_cast<int>(ModelKind::kPeS); ++kind) {
    const FitResult result = Fit(FirstOrderLogs(), Small(static_cast<ModelKind>(kind)));
    const std::string_view name = Name(static_cast<ModelKind>(kind));
    EXPECT_GT(result.scores.mean_r2, 0.95) << name;
    EXPECT_EQ(result.model.ensemble().members.size(), name.find('E') == 1 ? 5 : 1);
  }
}

TEST(NamedTest, LinIsExactAndZeroIsZero) {
  const Row actions{1, 0};
  for (const bool scaling : {true, false}) {
    const Model lin = Fit(FirstOrderLogs(), {.model = ModelKind::kLin, .scaling = scaling}).model;
    EXPECT_THAT(lin.Predict({1, 1, 2, Row{1}, actions}).states,
                testing::Pointwise(testing::DoubleNear(1e-6), {1.4, 1.26}));
  }
  const Model zero = Fit(FirstOrderLogs(), {.model = ModelKind::kZero}).model;
  EXPECT_THAT(zero.Predict({1, 1, 2, Row{1}, actions}).states, testing::Each(0));
}

TEST(NamedTest, LearnsAnOutput) {
  Dataset data = FirstOrderLogs();
  data.schema.output = {"reward"};
  for (Episode& e : data.episodes)
    std::ranges::transform(e.states, e.actions, std::back_inserter(e.outputs), std::multiplies());
  FitOptions options = Small(ModelKind::kD);
  options.epochs = 60;
  EXPECT_GT(Fit(data, options).scores.channels.at(1).mean_r2, 0.95);
}

TEST(NamedTest, TheMultiStepLossUndoesTheBiasOfSensorNoise) {
  const Dataset data =
      FirstOrderLogs({.lengths = std::vector<std::size_t>(20, 300), .sensor_noise = 0.4});
  FitOptions options = Small(ModelKind::kD);
  options.test = FirstOrderLogs({.seed = 1});
  const double one_step = 1 - Fit(data, options).scores.mean_r2;
  options.loss_horizon = 10;
  for (const Weights weights :
       {Weights::kUniform, Weights::kDecay, Weights::kProportional, Weights::kLearned}) {
    options.weights = weights;
    EXPECT_LT(1 - Fit(data, options).scores.mean_r2, one_step / 4) << Name(weights);
  }
}

TEST(NamedTest, AGaussianHeadTellsProcessNoiseFromSensorNoise) {
  constexpr double kProcess = 0.01;
  constexpr double kSensor = 0.04;
  const Plant walk = [](const Row& x, const Row&, Random& random) {
    return Row{x[0] + std::sqrt(kProcess) * random.Normal()};
  };
  for (const std::uint64_t seed : {0, 1, 2}) {
    const Dataset data = Simulate(
        {.state = {"x"}}, walk, {std::vector<std::size_t>(40, 1000), {}, std::sqrt(kSensor), seed});
    const Model model = Fit(data, {.seed = seed,
                                   .model = ModelKind::kP,
                                   .hidden = std::vector{16},
                                   .epochs = 40,
                                   .batch_size = 256,
                                   .learning_rate = 1e-3,
                                   .loss_horizon = 10})
                            .model;
    const Dynamics& member = model.ensemble().members[0];
    const double sensor = member.sensor_variance[0] * std::pow(member.scaling.target_scale[0], 2);
    Moments steps;
    const Forecast samples = model.Predict({20'000, 1, 1, Row(20'000), {}}, {Propagation::kTs1});
    for (const double value : samples.states) steps.Add(value);
    EXPECT_NEAR(steps.variance() / kProcess, 1, 0.15);
    EXPECT_NEAR(sensor / kSensor, 1, 0.15);
    std::cout << "process " << steps.variance() / kProcess << ", sensor " << sensor / kSensor
              << " of the truth\n";
  }
}

TEST(NamedTest, ConstantColumnsAreKeptNamedAndWatched) {
  const auto logs = [](double flag, std::uint64_t seed) {
    return Simulate({.state = {"x", "g", "flag"}, .action = {"u"}},
                    [](const Row& x, const Row& u, Random&) {
                      return Row{0.9 * x[0] + 0.5 * u[0], x[1], x[2]};
                    },
                    {.start = {0, 9.81, flag}, .seed = seed});
  };
  FitOptions options = Small(ModelKind::kPe);
  options.test = logs(1, 1);
  const FitResult result = Fit(logs(0, 0), options);
  EXPECT_GT(result.scores.mean_r2, 0.95);
  const Row last = result.model.Predict(*options.test, 0, 50)[0].states;
  EXPECT_EQ(last[49 * 3 + 1], 9.81);
  EXPECT_EQ(last[49 * 3 + 2], 1);
  EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("\"g\", \"flag\"")));
  EXPECT_THAT(result.scores.notes, testing::Contains(testing::HasSubstr("\"flag\" goes outside")));
}

TEST(NamedTest, OffsetAndScaleDoNotChangeTheForecast) {
  const Dataset plain = FirstOrderLogs();
  const auto forecast = [&](double scale, double offset) {
    const Dataset data = Transformed(plain, scale, offset);
    const Model model = Model::FromBytes(Fit(data, Small(ModelKind::kD)).model.ToBytes());
    Row states = model.Predict(data, 0, 50)[0].states;
    for (double& value : states) value = (value - offset) / scale;
    return states;
  };
  const auto near_plain = testing::Pointwise(testing::DoubleNear(1e-3), forecast(1, 0));
  EXPECT_THAT(forecast(1, 5'300'000), near_plain);
  EXPECT_THAT(forecast(1e-6, 0), near_plain);
}

TEST(NamedTest, NegatedQuaternionsChangeNothing) {
  const auto spin = [](std::size_t negated_every) {
    Dataset data{{.state = {"w", "x", "y", "z"}, .quaternions = {{"w", "x", "y", "z"}}}};
    for (int k = 0; k < 10; ++k) {
      Episode& episode = data.episodes.emplace_back(Episode{.rows = 200});
      for (std::size_t row = 1; row <= 200; ++row) {
        const double half = (k + 0.01 * static_cast<double>(row)) / 2;
        const double sign = row % negated_every == 0 ? -1 : 1;
        for (const double value : {std::cos(half), 0.6 * std::sin(half), 0.0, 0.8 * std::sin(half)})
          episode.states.push_back(sign * value);
      }
    }
    return data;
  };
  const FitResult clean = Fit(spin(1000), Small(ModelKind::kD));
  const FitResult flipped = Fit(spin(7), Small(ModelKind::kD));
  EXPECT_LT(flipped.scores.channels[0].rmse.back(), 1e-6);
  EXPECT_NEAR(flipped.scores.mean_r2, clean.scores.mean_r2, 1e-9);
  const Row q = flipped.model.Predict(spin(7), 6, 50)[0].states;
  EXPECT_NEAR(std::hypot(std::hypot(q[196], q[197]), q[198], q[199]), 1, 1e-12);
}

TEST(NamedTest, LearnsATurnAboutOneAxisBesideAClock) {
  const Plant plant = [](const Row& x, const Row& u, Random&) {
    const double half = std::atan2(x[1] / 0.6, x[0]) + 0.05 * x[4];
    return Row{std::cos(half),       0.6 * std::sin(half),    0,
               0.8 * std::sin(half), 0.9 * x[4] + 0.3 * u[0], x[5] + 0.01};
  };
  const Dataset data = Simulate({.state = {"w", "x", "y", "z", "rate", "clock"},
                                 .action = {"u"},
                                 .quaternions = {{"w", "x", "y", "z"}}},
                                plant, {.start = {1, 0, 0, 0, 0, 0}});
  for (const int history : {0, 3}) {
    FitOptions options = Small(ModelKind::kD);
    options.horizon = 10;
    options.history = history;
    options.epochs = 40;
    EXPECT_GT(Fit(data, options).scores.mean_r2, 0.98) << history;
  }
}

TEST(NamedTest, TheThreadCountDoesNotChangeTheFile) {
  for (const ModelKind kind : {ModelKind::kD, ModelKind::kPe}) {
    for (const int loss_horizon : {1, 12}) {
      for (const Precision precision : {Precision::kFloat32, Precision::kBfloat16}) {
        FitOptions options{.precision = precision,
                           .model = kind,
                           .hidden = std::vector{48, 48},
                           .epochs = 1,
                           .batch_size = 150,
                           .loss_horizon = loss_horizon,
                           .weights = Weights::kProportional};
        const auto bytes = [&](int threads) {
          options.threads = threads;
          return Fit(PendulumLogs(), options).model.ToBytes();
        };
        const std::string alone = bytes(1);
        EXPECT_TRUE(bytes(2) == alone && bytes(8) == alone)
            << Name(kind) << loss_horizon << Name(precision);
      }
    }
  }
}

TEST(NamedTest, ADivergingRunEndsOnFiniteWeights) {
  const Dataset data = PendulumLogs();
  const FitResult result = Fit(data, {.model = ModelKind::kD,
                                      .hidden = std::vector{16, 16},
                                      .activation = Activation::kCubic,
                                      .epochs = 3,
                                      .learning_rate = 100,
                                      .loss_horizon = 20});
  EXPECT_NO_THROW((void)Model::FromBytes(result.model.ToBytes()));
}

TEST(NamedTest, RefusesOptionsThatCannotWork) {
  const auto fit = [](const FitOptions& options) {
    return [=] { (void)Fit(FirstOrderLogs(), options); };
  };
  Dataset windy = FirstOrderLogs();
  windy.schema.disturbance = {"wind"};
  EXPECT_THAT([&] { return Fit(windy, {}); }, Refuses("not among the actions"));
  EXPECT_THAT(fit({.horizon = 0}), Refuses("horizon is 0"));
  EXPECT_THAT(fit({.horizon = 200}), Refuses("needs 201 rows"));
  EXPECT_THAT(fit({.epochs = 3}), Refuses("epochs applies to a named network"));
  EXPECT_THAT(fit({.model = ModelKind::kD, .members = 3}),
              Refuses("members applies to an ensemble"));
  EXPECT_THAT(fit({.model = ModelKind::kD, .loss_horizon = 500}), Refuses("loss_horizon is 500"));
  EXPECT_THAT(fit({.model = ModelKind::kD, .hidden = std::vector(9, 16'000)}), Refuses("GB"));
  EXPECT_THAT(fit({.invariant = {"y"}}), Refuses("invariant names \"y\""));
  EXPECT_THAT(fit({.derivative = {{"x", "x"}}}), Refuses("as the rate of \"x\""));
  EXPECT_THAT(fit({.tolerance = {{"y", 1}}}), Refuses("tolerance names \"y\""));
}

}  // namespace
}  // namespace farstep::internal
