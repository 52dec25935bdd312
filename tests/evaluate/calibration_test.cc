
#include "evaluate/calibration.h"

#include "support/logs.h"

namespace farstep::internal {
namespace {

Dataset Walk(std::size_t logs, std::size_t rows) {
  return Simulate(
      {.state = {"x"}},
      [](const Row& x, const Row&, Random& random) { return Row{x[0] + 0.1 * random.Normal()}; },
      {.lengths = std::vector(logs, rows)});
}

Ensemble Holder(const Dataset& data) {
  return WholeTask(data, 50).Assemble({Dynamics(data.schema, {})});
}

TEST(CalibrationTest, ARandomWalkGetsItsKnownBand) {
  const Dataset data = Walk(50, 2000);
  Team team(2);
  const BandTable table = CalibrateBands(Holder(data), WholeEpisodes(data), team).at(0);
  // 1.645 * 0.1 * sqrt(steps)
  EXPECT_NEAR(table.widths.at(0), 0.1645, 0.008);
  EXPECT_NEAR(table.widths.at(49), 1.163, 0.06);
}

TEST(CalibrationTest, BandsStopWhereTheDataRunOut) {
  Team team(1);
  const Dataset some = Walk(1, 91);
  EXPECT_EQ(CalibrateBands(Holder(some), WholeEpisodes(some), team).at(0).steps, 10);
  const Dataset few = Walk(1, 9);
  EXPECT_TRUE(CalibrateBands(Holder(few), WholeEpisodes(few), team).empty());
  EXPECT_TRUE(MeasureTrust(Holder(few), WholeEpisodes(few), {{"x", 1}}, team).channels.empty());
}

TEST(CalibrationTest, TheTrustedHorizonEndsWhenTheErrorPassesTheTolerance) {
  const Dataset data = Simulate({.state = {"x", "y"}}, [](const Row& x, const Row&, Random&) {
    return Row{x[0] + 1, x[1] + 2};
  });
  Team team(1);
  const Trust trust =
      MeasureTrust(Holder(data), WholeEpisodes(data), {{"x", 37.5}, {"y", 21}}, team);
  EXPECT_EQ(trust.channels.at(0).steps, 37);
  EXPECT_EQ(trust.channels.at(1).steps, 10);
  EXPECT_EQ(trust.steps, 10);
  EXPECT_EQ(trust.logs, 10);
}

}  // namespace
}  // namespace farstep::internal
