#include <fmt/core.h>

#include "io/fixtures.h"

namespace farstep {
namespace {

using EpisodesTest = FolderTest;

TEST_F(EpisodesTest, FilesComeOnceEachInNaturalOrder) {
  for (const char* name :
       {"run10.csv", "run2.CSV", "deep/run1.csv", "run1.csv", ".hidden.csv", "README.txt"}) {
    Write(name, "x,u\n1,2\n");
  }
  EXPECT_EQ(EpisodeNames(Load({Path("run10.csv"), Path("run*")}, XU())),
            (Names{"run1.csv", "run2.CSV", "run10.csv"}));
  EXPECT_EQ(EpisodeNames(Load({Path("")}, XU())),
            (Names{Path("deep/run1.csv"), Path("run1.csv"), Path("run2.CSV"), Path("run10.csv")}));
  EXPECT_TRUE(
      Refuses([&] { return Load({Path("nothing*")}, XU()); }, {"nothing*", "matches no file"}));
}

TEST_F(EpisodesTest, EveryFileNeedsEveryColumn) {
  const Names paths = {Write("a.csv", "x,u\n1,2\n"), Write("b.csv", "x,v\n1,2\n")};
  EXPECT_TRUE(Refuses([&] { return Load(paths, XU()); }, {"b.csv", "\"u\""}));
}

TEST_F(EpisodesTest, NamesAreLabelsMadeUnique) {
  const std::string text = "episode,x,u\n3.0,1,1\n3,2,1\nb,3,1\nb,4,1\n3,5,1\n3,6,1\n";
  EXPECT_EQ(EpisodeNames(LoadText(text)), (Names{"3", "b", "3#2"}));
  EXPECT_EQ(EpisodeNames(Load({Path("log.csv"), Write("more.csv", "episode,x,u\nb,1,1\n")}, XU())),
            (Names{"log.csv:3", "log.csv:b", "log.csv:3#2", "more.csv:b"}));
  EXPECT_TRUE(RefusesText("episode,x,u\na,1,1\n,2,1\n", {"line 3", "episode column is blank"}));
}

TEST_F(EpisodesTest, InterleavedRowsAreGathered) {
  const Dataset data = LoadText("episode,x,u\na,1,0\nb,11,0\na,2,0\nb,12,0\na,3,0\n");
  ASSERT_EQ(EpisodeNames(data), (Names{"a", "b"}));
  EXPECT_TRUE(Same(data.episodes[0].states, {1, 2, 3}));
  EXPECT_TRUE(Same(data.episodes[1].states, {11, 12}));
}

TEST_F(EpisodesTest, FlagsEndEpisodesAndSayWhy) {
  const Dataset data = LoadText(
      "x,u,terminated,truncated\n1,0,False,False\n2,0,True,False\n3,0,False,True\n4,0,False,"
      "False\n");
  ASSERT_EQ(RowCounts(data), (Sizes{2, 1, 1}));
  EXPECT_EQ(data.episodes[0].ending, Ending::kTerminated);
  EXPECT_EQ(data.episodes[1].ending, Ending::kTimedOut);
  EXPECT_EQ(data.episodes[2].ending, Ending::kUnknown);
}

TEST_F(EpisodesTest, NextStatesRevealResetsAndSupplyTheLastRow) {
  const Dataset data = LoadText("x,u,next_x\n1,5,2\n2,6,3\n11,7,12\n");
  ASSERT_EQ(RowCounts(data), (Sizes{3, 2}));
  EXPECT_TRUE(Same(data.episodes[0].states, {1, 2, 3}));
  EXPECT_TRUE(Same(data.episodes[0].actions, {5, 6, kNan}));
}

TEST(ColumnsTest, MemoryGoesThroughTheSameRules) {
  const Numbers matrix = {1, 10, 2, 20, 3, 30, 4, 40};
  const Numbers time = {0, 20, 0, 20};
  const Names labels = {"a", "a", "b", "b"};
  const std::vector<NamedColumns> tables = {
      {.name = "frame",
       .columns = {{.name = "obs[0]", .numbers = matrix, .stride = 2},
                   {.name = "obs[1]", .numbers = std::span(matrix).subspan(1), .stride = 2},
                   {.name = "t_ms", .numbers = time},
                   {.name = "episode", .text = labels}}}};
  const Dataset data = LoadColumns(tables, {.state = {"obs"}});
  ASSERT_EQ(EpisodeNames(data), (Names{"a", "b"}));
  EXPECT_TRUE(Same(data.episodes[1].states, {3, 30, 4, 40}));
  EXPECT_EQ(data.episodes[1].source, "frame, rows 2-3");
  EXPECT_EQ(data.schema.step, 0.02);
  EXPECT_TRUE(Same(LoadColumnsMatching(tables, data.schema, {}, 1).episodes[0].states,
                   {1, 10, kNan, kNan}));
  EXPECT_TRUE(Refuses([&] { return LoadColumns(tables, {.state = {"episode"}}); },
                      {"frame, row 0", "not a number"}));
}

TEST(ColumnsTest, ArraysMustBeOfOneLength) {
  const Numbers four = {1, 2, 3, 4};
  const auto load = [&](std::size_t actions) {
    return LoadColumns({{.columns = {{.name = "x", .numbers = four},
                                     {.name = "u", .numbers = std::span(four).first(actions)}}}},
                       XU());
  };
  EXPECT_TRUE(Same(load(3).episodes[0].actions, {1, 2, 3, kNan}));
  EXPECT_TRUE(Refuses([&] { return load(2); }, {"\"u\" has 2 rows", "\"x\" has 4"}));
}

class MatchingTest : public FolderTest {
 protected:
  Dataset Match(const std::string& text, std::optional<std::size_t> known_rows = {},
                const LoadOptions& options = {}) {
    return LoadMatching({Write("test.csv", text)}, model, options, known_rows);
  }
  const Schema model{
      .state = {"x", "y"}, .action = {"u"}, .time = "clock", .episode = "lap", .step = 0.01};
};

TEST_F(MatchingTest, ColumnsAreMatchedByName) {
  const Dataset data = Match("u,y,lap,x,clock\n3,2,1,1,0\n6,5,1,4,10\n9,8,2,7,0\n");
  EXPECT_TRUE(data.schema == model);
  ASSERT_EQ(RowCounts(data), (Sizes{2, 1}));
  EXPECT_TRUE(Same(data.episodes[0].states, {1, 2, 4, 5}));
  EXPECT_TRUE(Refuses([&] { return Match("x,u\n1,2\n"); }, {"test.csv", "\"y\""}));
}

TEST_F(MatchingTest, AnotherRateIsRefusedUnlessResampled) {
  const std::string fast = "clock,x,y,u\n0,1,0,0\n0.005,2,0,0\n0.01,3,0,0\n";
  EXPECT_TRUE(Refuses([&] { return Match(fast); }, {"test.csv", "200 Hz", "100 Hz"}));
  EXPECT_TRUE(Same(Match(fast, {}, {.step = 0.01}).episodes[0].states, {1, 0, 3, 0}));
  EXPECT_TRUE(Refuses([&] { return Match(fast, {}, {.step = 0.005}); }, {"--step", "the model"}));
  EXPECT_TRUE(HasNote(Match("x,y,u\n1,2,3\n"), {"no time column", "0.01 s"}));
}

TEST_F(MatchingTest, CellsAfterTheKnownRowsMayHoldAnything) {
  for (const char* cell : {"", "7", "?", "\"1,234\"", "inf"}) {
    const Dataset data = Match(
        fmt::format("lap,x,y,u\n1,1,2,3\n1,{0},{0},4\n1,{0},{0},\n2,5,6,7\n2,{0},{0},8\n", cell),
        1);
    ASSERT_EQ(RowCounts(data), (Sizes{3, 2})) << cell;
    EXPECT_TRUE(Same(data.episodes[0].states, {1, 2, kNan, kNan, kNan, kNan}));
    EXPECT_TRUE(Same(data.episodes[1].actions, {7, 8}));
  }
}

TEST_F(MatchingTest, RowsOfNothingButUnknownStatesCount) {
  const Dataset data =
      LoadMatching({Write("free.csv", "x,y\n1,2\n,\n,\n")}, {.state = {"x", "y"}}, {}, 1);
  EXPECT_EQ(RowCounts(data), Sizes{3});
}

TEST_F(MatchingTest, KnownRowsAreNeverRenumbered) {
  const auto refuses = [&](const char* rows, const char* cause) {
    return Refuses([&] { return Match(fmt::format("clock,x,y,u\n0,1,1,1\n{}", rows), 2); },
                   {"test.csv, line", cause});
  };
  EXPECT_TRUE(refuses("0.01,,1,1\n0.02,,,1\n", "a state is blank"));
  EXPECT_TRUE(refuses("0.01,?,1,1\n0.02,,,1\n", "not a number"));
  EXPECT_TRUE(refuses("0.01,1,1,\n0.02,,,1\n", "an action"));
  EXPECT_TRUE(refuses("0.01,1,1,1\n0.02,,,1\n0.5,,,1\n", "gap"));
  EXPECT_TRUE(refuses("0.01,1,1,1\n0.01,,,1\n0.02,,,1\n", "repeats"));
}

}  // namespace
}  // namespace farstep
