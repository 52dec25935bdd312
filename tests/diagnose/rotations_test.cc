#include "diagnose/rotations.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "diagnose/fixtures.h"
#include "farstep/fit.h"

namespace farstep::internal {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double kTurn = 2 * std::numbers::pi;

Schema Found(const Dataset& data) {
  return FindRotations(data.schema, WholeEpisodes(data), 50).schema;
}

Dataset Spinning(double turn, double middle = 0) {
  return Simulate({.state = {"s"}, .action = {"u"}}, [=](const Row& x, const Row& u, Random&) {
    return Row{middle + std::remainder(x[0] - middle + turn * (0.01 + 0.01 * u[0]), turn)};
  });
}

TEST(RotationsTest, WrapsAreFoundInEitherUnitAndRange) {
  EXPECT_THAT(Found(Spinning(kTurn)).angles, ElementsAre(Angle{"s", false}));
  EXPECT_THAT(Found(Spinning(kTurn, kTurn / 2)).angles, ElementsAre(Angle{"s", false}));
  EXPECT_THAT(Found(Spinning(360)).angles, ElementsAre(Angle{"s", true}));
  EXPECT_EQ(Alarms(Inspect(Spinning(360, 180))).at(0), "wrapping_angle");
}

TEST(RotationsTest, OtherJumpsAreNoWraps) {
  const std::vector<Plant> plants = {
      [](const Row& x, const Row&, Random&) { return Row{x[0] > 5.5 ? 0 : x[0] + 0.05}; },
      [](const Row&, const Row& u, Random&) { return Row{3.14 * u[0]}; },
      [](const Row& x, const Row& u, Random&) {
        return Row{std::copysign(3.13, x[0] * (u[0] + 0.9))};
      }};
  for (const Plant& plant : plants) {
    EXPECT_THAT(Found(Simulate({.state = {"s"}, .action = {"u"}}, plant,
                               {.start = {3.13}, .sensor_noise = 0.01}))
                    .angles,
                IsEmpty());
  }
  EXPECT_THAT(Found(Spinning(100)).angles, IsEmpty());
}

TEST(RotationsTest, AFlippingQuaternionIsFoundBesideASmallColumn) {
  Dataset data{{.state = {"small", "qx", "qy", "qz", "qw"}}, {{.name = "spin", .rows = 500}}};
  const auto record = [&](std::size_t flip_every) {
    data.episodes[0].states.clear();
    for (std::size_t row = 1; row <= 500; ++row) {
      const double half = 0.005 * static_cast<double>(row);
      const double sign = row % flip_every == 0 ? -1 : 1;
      for (const double value :
           {0.01 * half, 0.6 * std::sin(half), 0.8 * std::sin(half), 0.0, std::cos(half)}) {
        data.episodes[0].states.push_back(sign * value);
      }
    }
  };
  record(7);
  EXPECT_THAT(Found(data).quaternions, ElementsAre(Quaternion{"qw", "qx", "qy", "qz"}));
  record(1000);
  EXPECT_THAT(Found(data).quaternions, IsEmpty());
}

TEST(RotationsTest, FitGivesTheModelThatTheFlagWouldHave) {
  Dataset data = Spinning(360);
  const FitResult found = Fit(data, {.threads = 1, .model = ModelKind::kLin});
  EXPECT_THAT(found.notes, Contains(HasSubstr("treated as an angle in degrees")));
  EXPECT_FALSE(Has(found.inspection, Cause::kWrappingAngle));
  const FitResult raw = Fit(data, {.threads = 1, .find_angles = false, .model = ModelKind::kLin});
  EXPECT_THAT(raw.model.schema().angles, IsEmpty());
  EXPECT_TRUE(Has(raw.inspection, Cause::kWrappingAngle));
  data.schema.angles = {{"s", true}};
  EXPECT_EQ(found.model.ToBytes(),
            Fit(data, {.threads = 1, .model = ModelKind::kLin}).model.ToBytes());
}

TEST(RotationsTest, HeldOutTestLogsHaveNoSay) {
  Dataset data = Spinning(360);
  const FitOptions options{.threads = 1, .model = ModelKind::kLin};
  const FitResult before = Fit(data, options);
  ASSERT_EQ(before.split.back().role, "test");
  for (Episode& episode : data.episodes) {
    if (std::ranges::count(before.split.back().episodes, episode.name) == 0) continue;
    for (double& value : episode.states) value *= 100;
  }
  EXPECT_EQ(Fit(data, options).model.ToBytes(), before.model.ToBytes());
}

}  // namespace
}  // namespace farstep::internal
