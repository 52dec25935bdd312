#include "data/repeats.h"

#include "support/logs.h"

namespace farstep::internal {
namespace {

// A slow decay from a far start hides what the actions do.
Dataset Decays() {
  return Simulate({.state = {"x"}, .action = {"u"}},
                  [](const Row& x, const Row& u, Random&) { return Row{0.98 * x[0] + 0.1 * u[0]}; },
                  {.lengths = {200, 200, 200, 200}, .start = {20}});
}

TEST(RepeatsTest, LogsAreRepeatsOnlyIfTheirActionsAgreeToo) {
  Dataset data = Decays();
  EXPECT_THAT(GroupRepeats(data.schema, WholeEpisodes(data)), testing::ElementsAre(0, 1, 2, 3));
  for (std::size_t row = 0; row < 200; ++row) {
    data.episodes[3].actions[row] =
        data.episodes[1].actions[row] + 0.3 * data.episodes[3].actions[row];
  }
  EXPECT_THAT(GroupRepeats(data.schema, WholeEpisodes(data)), testing::ElementsAre(0, 1, 2, 1));
}

}  // namespace
}  // namespace farstep::internal
