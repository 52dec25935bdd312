#include "report/text.h"

#include <gtest/gtest.h>

#include <cmath>
#include <thread>

#include "farstep/report.h"
#include "report/csv.h"

namespace farstep::internal {
namespace {

TEST(CsvTest, FormulasBecomeTextAndNumbersAreLeftAlone) {
  for (const std::string formula : {"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-inf", "-x"}) {
    EXPECT_EQ(CsvText(formula), "'" + formula);
  }
  for (const char* plain : {"7", "-3", "-1.5e-3", "+2", "x", "a=b", ""}) {
    EXPECT_EQ(CsvText(plain), plain);
  }
  EXPECT_EQ(CsvText("=a,\"b\""), "\"'=a,\"\"b\"\"\"");
}

TEST(CsvTest, ForecastHasStatesThenBandsThenOutputs) {
  const Dataset data{.schema = {.state = {"x"}, .output = {"r"}}, .episodes = {{.name = "a"}}};
  const Forecast forecast{.windows = 1,
                          .horizon = 2,
                          .states = {5300000.01, 0.1 + 0.2},
                          .outputs = {-1, NAN},
                          .low = {1, NAN},
                          .high = {2, NAN}};
  EXPECT_EQ(ForecastCsv(data, {{forecast}}, /*numbered=*/false),
            "episode,step,x,x_low,x_high,r\na,1,5300000.01,1,2,-1\na,2,0.30000000000000004,,,\n");
}

TEST(TextTest, TablesAlignByCharactersAndNotBytes) {
  EXPECT_EQ(Align({{"θ", "1"}, {"ab", "22"}}), "  θ     1\n  ab   22\n");
}

TEST(TextTest, ControlCharactersCannotReachATerminal) {
  EXPECT_EQ(Printable("a\x1b[2J\r\nθ"), "a?[2J?\nθ");
}

TEST(ProgressTextTest, ALogGetsALineForEachTenthThatTakesTime) {
  ProgressText text(0);
  EXPECT_EQ(text.Update({"search", 0.11, 65}), " 11%  1 min 05 s left  search\n");
  EXPECT_EQ(text.Update({"search", 0.25, 64}), "");
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  EXPECT_EQ(text.Update({"search", 0.12, 64}), "");
  EXPECT_EQ(text.Update({"bands", 0.95, {}}), " 95%  bands\n");
  EXPECT_EQ(text.Finish(), "");
}

TEST(ProgressTextTest, ATerminalGetsOneLineThatFits) {
  ProgressText text(40);
  EXPECT_EQ(text.Update({"a long stage", 0.5, 3}),
            "\r\x1b[K[##########----------]  50%  3 s left  ");
  EXPECT_EQ(text.Update({"a long stage", 0.5, 3}), "");
  EXPECT_EQ(text.Finish(), "\r\x1b[K");
}

}  // namespace
}  // namespace farstep::internal
