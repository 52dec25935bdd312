#include <fmt/core.h>
#include <zlib.h>

#include <random>

#include "io/fixtures.h"

namespace farstep {
namespace {

using CsvTest = FolderTest;

void WriteGzip(const std::string& path, const std::string& text, int copies = 1) {
  gzFile file = gzopen(path.c_str(), "wb");
  for (int copy = 0; copy < copies; ++copy) gzfwrite(text.data(), 1, text.size(), file);
  gzclose(file);
}

TEST_F(CsvTest, EveryWayOfSavingGivesTheCleanResult) {
  for (const char* text : {
           "t,x,u\n0,1.5,-2\n0.1,2.5,3\n0.2,3.5,4\n",
           "\xEF\xBB\xBFt,x,u\r\n0,1.5,-2\r\n0.1,2.5,3\r\n0.2,3.5,4",
           "t,x,u\r0,1.5,-2\r0.1,2.5,3\r0.2,3.5,4\r",
           "t,x,u\r\r\n0,1.5,-2\r\r\n0.1,2.5,3\r\r\n0.2,3.5,4\r\r\n",
           "sep=;\nt;x;u\n0;1,5;-2\n0,1;2,5;3\n0,2;3,5;4\n;;\n",
           "t\tx\tu\tnote\n0\t1.5\t-2\ta, b\n0.1\t2.5\t3\t\n0.2\t3.5\t4\tc; d\n",
           "  t    x   u\n  0  1.5  -2\n0.1  2.5   3 \n0.2  3.5   4\n",
           "t, x , u\n0, +1.5, \u22122\n1e-1, 25E-1, 3.\n.2, 3.5, 4\n",
           "\"t\",x,\"u\",\n0,\"1,5\",\"-2\",\n\"0,1\",\"2,5\",3,\n\"0,2\",\"3,5\",4,\n",
           "t,x,u\n0,1.5,-2,\n0.1,2.5,3,\n0.2,3.5,4,\n",
           "Bench run\nRate,10,\n\nt,x,u\ns,m,N\n0,1.5,-2\n0.1,2.5,3\n0.2,3.5,4\n",
           "# it's a \"log\nt,x,u\n0,1.5,-2\n# paused, 3\n\n0.1,2.5,3\n0.2,3.5,4\n",
           "# t x u\n0 1.5 -2\n0.1 2.5 3\n0.2 3.5 4\n",
           "note,U,X,Time (ms)\n\"a,\"\"b\"\"\nc\",-2,1.5,0\n5\" pipe,3,2.5,100\n#3,4,3.5,200\n",
           ",t,x,u\n0,0,1.5,-2\n1,0.1,2.5,3\n2,0.2,3.5,4\n",
       }) {
    SCOPED_TRACE(text);
    const Dataset data = LoadText(text);
    ASSERT_EQ(RowCounts(data), Sizes{3});
    EXPECT_TRUE(Same(data.episodes[0].states, {1.5, 2.5, 3.5}));
    EXPECT_TRUE(Same(data.episodes[0].actions, {-2, 3, 4}));
    EXPECT_EQ(data.schema.step, 0.1);
  }
}

TEST_F(CsvTest, ColumnsWithoutNamesAreNumbered) {
  const Dataset data = LoadText("1,2\n3,4\n", {.state = {"column2"}});
  EXPECT_TRUE(Same(data.episodes[0].states, {2, 4}));
  EXPECT_TRUE(HasNote(data, {"No header"}));
  EXPECT_TRUE(Same(LoadText(",0,1\n0,5,6\n1,7,8\n", {.state = {"1"}}).episodes[0].states, {6, 8}));
}

TEST_F(CsvTest, FaultsNameTheLineAndTheColumn) {
  EXPECT_TRUE(
      RefusesText("x,u\n1,2\n\n3,oops\n5,6\n", {"log.csv, line 4", "\"u\"", "oops", "Correct"}));
  EXPECT_TRUE(RefusesText("x,u\nabout 1,2\n3,4\n5,6\n", {"line 2", "about 1"}));
  EXPECT_TRUE(RefusesText("x,u\n1,2\n#DIV/0!,4\n5,6\n", {"line 3", "#DIV/0!"}));
  EXPECT_TRUE(RefusesText("x,u\n1,2\n3\n5,6\n7,8\n", {"line 3", "1 fields"}));
  EXPECT_TRUE(RefusesText("x,u\n1,2\n3,4\n5,6,7\n", {"line 4", "3 fields"}));
  EXPECT_TRUE(RefusesText("x,u,n\n1,2,a\n3,4,\"b\n5,6,c\n", {"line 3", "never closed"}));
  EXPECT_TRUE(RefusesText("x,u\n1,\n2,\n", {"\"u\" is blank throughout"}));
  EXPECT_TRUE(RefusesText("x,u,x\n1,2,3\n", {"columns 1 and 3"}));
  EXPECT_TRUE(RefusesText("x,u\n", {"no rows"}));
  EXPECT_TRUE(RefusesText("", {"no rows"}));
  EXPECT_TRUE(RefusesText(std::string("\xFF\xFEx\0,\0u\0", 8), {"UTF-16"}));
}

TEST_F(CsvTest, AmbiguousMarksAreRefused) {
  EXPECT_TRUE(RefusesText("x;u\n1,234;2\n5,678;3\n", {"line 2", "thousands mark"}));
  EXPECT_TRUE(RefusesText("x;u\n1.234;0,5\n5.678;0,7\n", {"line 2", "thousands mark"}));
  EXPECT_TRUE(RefusesText("x,u\n1,5,2,5\n3,5,4,5\n", {"line 1", "2 fields", "have 4"}));
  EXPECT_TRUE(Same(LoadText("x;u\n1,234;0,5\n").episodes[0].states, {1.234}));
}

TEST_F(CsvTest, BlankRowsSplitAndACutOffLineIsDropped) {
  for (const char* blank : {"", ",", "NaN,n/a", "inf,1", "#N/A,1", "x,u"}) {
    SCOPED_TRACE(blank);
    const Dataset data = LoadText(fmt::format("x,u\n1,1\n2,1\n{}\n4,1\n5,1\n6,1\n7", blank));
    ASSERT_EQ(RowCounts(data), (Sizes{2, 3}));
    EXPECT_TRUE(Same(data.episodes[1].states, {4, 5, 6}));
    EXPECT_EQ(data.episodes[1].source, Path("log.csv, lines 5-7"));
    EXPECT_TRUE(HasNote(data, {"split", "once"}));
    EXPECT_TRUE(HasNote(data, {"cut-off", "line 8"}));
  }
}

TEST_F(CsvTest, ABlankActionEndsItsEpisode) {
  const Dataset data = LoadText("x,u\n1,5\n2,\n3,6\n4,\n");
  ASSERT_EQ(RowCounts(data), (Sizes{2, 2}));
  EXPECT_TRUE(Same(data.episodes[0].actions, {5, kNan}));
  EXPECT_TRUE(HasNote(data, {"once", "line 3"}));
}

TEST_F(CsvTest, RecordsCrossBlocksAndTheFirstFaultIsReported) {
  // Several blocks of 2 MiB, with a line end inside every record.
  constexpr std::size_t kRows = 300'000;
  std::string text = "x,note,u\r\n";
  Numbers expected;
  for (std::size_t row = 0; row < kRows; ++row) {
    text += fmt::format("{},\"a\r\nb\",1\r\n", row);
    expected.push_back(static_cast<double>(row));
  }
  EXPECT_TRUE(LoadText(text).episodes[0].states == expected);
  EXPECT_TRUE(RefusesText(text + "bad,,1\r\nworse,,1\r\n", {"line 600002", "bad"}));
}

TEST_F(CsvTest, NumbersOfEveryLengthAreRoundedAsStrtodDoes) {
  std::mt19937_64 random(0);  // NOLINT(*-msc*): the test must repeat.
  std::string text = "x,u,tail\n";
  Numbers expected;
  for (int row = 0; row < 20'000; ++row) {
    std::string number = random() % 2 == 0 ? "-" : "";
    number += std::to_string(random() % 1000) + '.';
    for (auto digits = random() % 20; digits > 0; --digits)
      number += static_cast<char>('0' + random() % 10);
    if (random() % 10 == 0) number += "e-3";
    text += fmt::format("{},1,{}\n", number, std::string(random() % 20, '7'));
    expected.push_back(std::strtod(number.c_str(), nullptr));
  }
  EXPECT_TRUE(LoadText(text).episodes[0].states == expected);
}

TEST_F(CsvTest, AnEpisodeThatIsCopiedInPiecesIsWhole) {
  std::string text = "x,u\n";
  Numbers states;
  Numbers actions;
  for (int row = 0; row < 1'200'000; ++row) {
    text += fmt::format("{},{}\n", states.emplace_back(row), actions.emplace_back(-row));
  }
  const Episode episode = LoadText(text).episodes.at(0);
  EXPECT_TRUE(episode.states == states && episode.actions == actions);
}

TEST_F(CsvTest, GzipIsReadAndCheckedToItsEnd) {
  WriteGzip(Path("log.tsv.gz"), "x\tu\n1\t2\n3\t4\n");
  EXPECT_TRUE(Same(Load({Path("")}, XU()).episodes[0].states, {1, 3}));
  ExpectCutsAreCaught("log.tsv.gz", XU());
}

TEST_F(CsvTest, LimitsAreRefused) {
  EXPECT_TRUE(
      RefusesText("time_s,x,u\n-1e308,1,1\n0,1,1\n-1e308,1,1\n0,1,1\n", {"line 3", "limit"}));
  EXPECT_TRUE(RefusesText(std::string(std::size_t{17} << 20, 'x'), {"16 MiB"}));
  std::string wide;
  for (int column = 0; column < 100'010; ++column) wide += "1,";
  EXPECT_TRUE(RefusesText(wide, {"limit is 100000"}));
  WriteGzip(Path("blank.csv.gz"), std::string(1 << 20, ' ') + "\n", 260);
  EXPECT_TRUE(Refuses([&] { return Load({Path("blank.csv.gz")}, XU()); }, {"expands"}));
}

}  // namespace
}  // namespace farstep
