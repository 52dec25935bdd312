#include "farstep/linearize.h"

#include <algorithm>

#include "export/kinds/kinds.h"
#include "farstep/fit.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

const Model& ModelNamed(const std::string& name) {
  return std::ranges::find(EveryKind(), name, &Kind::name)->model;
}

// matrix * x + other * u, for the matrices of one point.
Row Respond(const Row& matrix, const Row& x, const Row& other, const Row& u, std::size_t point,
            std::size_t rows) {
  Row sum(rows);
  for (std::size_t i = 0, row = point * rows; i < rows; ++i, ++row) {
    for (std::size_t j = 0; j < x.size(); ++j) sum[i] += matrix[row * x.size() + j] * x[j];
    for (std::size_t j = 0; j < u.size(); ++j) sum[i] += other[row * u.size() + j] * u[j];
  }
  return sum;
}

TEST(LinearizeTest, ALinearPlantGivesItsOwnMatrices) {
  const Dataset logs =
      Simulate({.state = {"x", "v"}, .action = {"u"}}, [](const Row& x, const Row& u, Random&) {
        return Row{0.9 * x[0] + 0.2 * x[1], 0.7 * x[1] + 0.5 * u[0]};
      });
  const Model model = Fit(logs, {.horizon = 5, .threads = 1, .model = ModelKind::kLin}).model;
  const Linearization linear = Linearize(model, Row{0.1, 0.2}, Row{-0.4});
  EXPECT_THAT(linear.coordinates, ElementsAre("x", "v"));
  EXPECT_THAT(linear.a, Pointwise(DoubleNear(1e-4), Row{0.9, 0.2, 0, 0.7}));
  EXPECT_THAT(linear.b, Pointwise(DoubleNear(1e-4), Row{0, 0.5}));
  EXPECT_THAT(linear.c, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(linear.d, ElementsAre(0, 0));
  EXPECT_THAT(linear.drift, Pointwise(DoubleNear(1e-4), Row{0.03, -0.26}));
  EXPECT_FALSE(linear.outside[0]);
  EXPECT_EQ(Linearize(model, Row{0, 0}, Row{50}).outside[0], 2);
  EXPECT_THAT([&] { return Linearize(model, Row{0}, Row{0}); }, Refuses("Give 2 finite numbers"));
}

TEST(LinearizeTest, CoordinatesAreTheFewest) {
  const Row state = {0, 0, 0, 0, 1, 10, 0};
  const auto coordinates = [&](const char* name) {
    return Linearize(ModelNamed(name), state, Row{0, 0}).coordinates;
  };
  EXPECT_THAT(coordinates("hold-last"),
              ElementsAre("p", "turn_x(qw,qx,qy,qz)", "turn_y(qw,qx,qy,qz)", "turn_z(qw,qx,qy,qz)",
                          "yaw", "v"));
  EXPECT_EQ(coordinates("averaged").size(), 6 + 3 + 2 + 1);
  EXPECT_EQ(coordinates("independent").size(), 3 * 6 + 3 + 1 + 1);
  EXPECT_THAT([&] { return Linearize(ModelNamed("observer"), Row(7), Row(2)); },
              Refuses("quaternion"));
}

// The first action moves the hidden state and every member, so later steps test all of A and C.
TEST(JacobiansTest, ChainedAlongAForecastTheyPredictItsChange) {
  constexpr std::size_t kSteps = 5;
  constexpr double kNudge = 0.01;
  for (const char* name : {"observer", "averaged", "independent"}) {
    const Kind& kind = *std::ranges::find(EveryKind(), name, &Kind::name);
    const StateSpace& space = kind.model.ensemble().space();
    const Query query = FirstWindow(kind.logs, 7, kSteps);
    const auto nudged = [&](double by) {
      Row actions(query.actions.begin(), query.actions.end());
      actions[6 * 2] += by;
      return kind.model.Predict({1, 7, kSteps, query.past_states, actions});
    };
    const Forecast high = nudged(kNudge);
    const Forecast low = nudged(-kNudge);
    const Linearization linear = Jacobians(kind.model, query);
    ASSERT_EQ(linear.points, kSteps);
    Row dx(linear.coordinates.size());
    for (std::size_t j = 0; j < kSteps; ++j) {
      const Row du = {j == 0 ? 2 * kNudge : 0, 0};
      Row expected(linear.measurements.size());
      if (j > 0) {
        const std::size_t at = (j - 1) * space.size();
        space.Minus(&high.states[at], &low.states[at], expected.data(), 1);
        ASSERT_GT(std::abs(expected[4]), 1e-4) << "too small to expose a wrong Jacobian";
      }
      expected.back() = high.outputs[j] - low.outputs[j];
      const Row dy = Respond(linear.c, dx, linear.d, du, j, expected.size());
      for (std::size_t k = 0; k < dy.size(); ++k) {
        // The forecasts are rounded to float, at about 1e-6 of a degree of yaw.
        EXPECT_NEAR(dy[k], expected[k], 0.01 * std::abs(expected[k]) + (k == 4 ? 5e-6 : 1e-7))
            << name << ", step " << j << ", " << linear.measurements[k];
      }
      dx = Respond(linear.a, dx, linear.b, du, j, dx.size());
    }
  }
}

}  // namespace
}  // namespace farstep::internal
