#include "data/split.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

namespace farstep::internal {
namespace {

std::vector<Episode> Episodes(const std::vector<std::size_t>& lengths) {
  std::vector<Episode> episodes;
  episodes.reserve(lengths.size());
  for (const std::size_t rows : lengths)
    episodes.push_back({.rows = rows, .states = std::vector<double>(rows)});
  return episodes;
}

TEST(WindowsTest, NoneCrossesALog) {
  const Dataset data{.episodes = Episodes({200, 73, 51, 50, 1})};
  const WindowIndex index(WholeEpisodes(data), 1, 50);
  ASSERT_EQ(index.size(), 174);
  std::set<const double*> starts;
  for (const Window& window : index.Spread(1000)) {
    EXPECT_LT(window.row + window.steps, window.episode->rows);
    starts.insert(window.states);
  }
  EXPECT_EQ(starts.size(), 174);
  const WindowIndex cut(WholeEpisodes(data), 1, 50, /*cut_short=*/true);
  EXPECT_EQ(cut.size(), 199 + 72 + 50 + 49);
  EXPECT_EQ(cut[198].steps, 1);
}

TEST(WindowsTest, AnEpochVisitsEachWindowOnceInANewOrder) {
  for (const std::size_t count : {1, 2, 3, 16, 17, 1000}) {
    EpochSampler sampler(count, Random(count));
    std::array<std::vector<std::size_t>, 2> epochs;
    for (auto& epoch : epochs) {
      for (std::size_t k = 0; k < count; ++k) epoch.push_back(sampler.Next());
      EXPECT_EQ(std::set(epoch.begin(), epoch.end()).size(), count);
      EXPECT_EQ(std::ranges::max(epoch), count - 1);
    }
    EXPECT_TRUE(count < 16 || epochs[0] != epochs[1]);
  }
}

TEST(SplitTest, NoScoredRowIsEverOnBothSides) {
  Random random(0);
  int with_folds = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::size_t> lengths(1 + random.Below(trial % 2 == 0 ? 3 : 30));
    for (std::size_t& rows : lengths) rows = 1 + random.Below(600);
    const Dataset data{.episodes = Episodes(lengths)};
    const std::size_t history = random.Below(10);
    const std::size_t steps = 1 + random.Below(60);
    const SplitRule rule{history + 1 + steps, steps};
    Segments pool = WholeEpisodes(data);
    const Segments test = HoldOut(pool, 0.15, rule, random);
    for (const Segment& segment : test) ASSERT_GE(segment.rows, rule.least_rows);
    const std::vector<Fold> folds = MakeFolds(pool, 5, rule, history, random);
    with_folds += folds.empty() ? 0 : 1;
    for (const Fold& fold : folds) {
      std::set<const double*> rows;
      for (const Segments* part : {&test, &fold.training, &fold.validation}) {
        for (const Segment& segment : *part) {
          ASSERT_LE(segment.first + segment.rows, segment.episode->rows);
          for (std::size_t row = part == &fold.validation ? history : 0; row < segment.rows;
               ++row) {
            ASSERT_TRUE(rows.insert(segment.states(row)).second) << trial;
          }
        }
      }
      ASSERT_GT(WindowIndex(fold.validation, history + 1, steps).size(), 0);
    }
  }
  EXPECT_GT(with_folds, 250);
}

TEST(SplitTest, OneLongLogGivesItsEndAfterAGap) {
  const Dataset data{.episodes = Episodes({10'000})};
  Segments pool = WholeEpisodes(data);
  const Segments test = HoldOut(pool, 0.15, {51, 50}, Random(0));
  ASSERT_EQ(test.size(), 1);
  EXPECT_EQ(test[0].first, 8500);
  EXPECT_EQ(test[0].rows, 1500);
  EXPECT_EQ(CountRows(pool), 8450);
}

}  // namespace
}  // namespace farstep::internal
