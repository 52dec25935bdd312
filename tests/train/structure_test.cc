#include "train/structure.h"

#include "support/logs.h"

namespace farstep::internal {
namespace {

std::vector<Integral> Discovered(const Dataset& data) {
  return FindStructure(WholeTask(data).corpus, {}, /*discover=*/true).form.integrals;
}

const Schema kTwoStates{.state = {"x", "v"}, .action = {"u"}};

TEST(StructureTest, FindsAnIntegralThatNoiseHidesInSingleSteps) {
  const auto plant = [](const Row& s, const Row& u, Random&) {
    return Row{s[0] + 0.1 * s[1], 0.98 * s[1] + 0.3 * u[0]};
  };
  const std::vector<Integral> found =
      Discovered(Simulate(kTwoStates, plant, {.sensor_noise = 0.1}));
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].channel, 0);
  EXPECT_NEAR(found[0].gain, 0.1, 0.005);
}

TEST(StructureTest, OneLongerLogMakesNoIntegralOfUnrelatedStates) {
  const auto walks = [](const Row& s, const Row&, Random& random) {
    return Row{s[0] + random.Normal(), s[1] + random.Normal()};
  };
  LogOptions options{.lengths = std::vector<std::size_t>(40, 16)};
  options.lengths.push_back(51);
  for (options.seed = 0; options.seed < 20; ++options.seed)
    EXPECT_TRUE(Discovered(Simulate(kTwoStates, walks, options)).empty()) << options.seed;
}

}  // namespace
}  // namespace farstep::internal
