#include <fmt/core.h>

#include <cstdint>

#include "base/random.h"
#include "io/fixtures.h"

namespace farstep {
namespace {

class TimeTest : public FolderTest {
 protected:
  // x counts the rows.
  static std::string Log(const std::string& column, int rows,
                         const std::function<std::string(int)>& time) {
    std::string text = column + ",x,u\n";
    for (int row = 0; row < rows; ++row) text += fmt::format("{},{},0\n", time(row), row);
    return text;
  }
  static std::string Even(const std::string& column, double start, double step, int rows = 200) {
    return Log(column, rows, [=](int row) { return fmt::format("{}", start + (step * row)); });
  }
  static LoadOptions Every(double step) { return {.state = {"x"}, .action = {"u"}, .step = step}; }
};

TEST_F(TimeTest, EveryUnitAndOffsetGivesTheExactStep) {
  for (const std::string& text :
       {Even("t", 1.7e9, 0.01), Even("t", 1.7e9, 0.01, 3), Even("time", 1.7e12, 10),
        Even("time", 1.7e15, 1e4),
        Log("%time", 200,
            [](int row) {
              return std::to_string(1'700'000'000'000'000'001 + (std::int64_t{10'000'000} * row));
            }),
        Even("time_us", 0, 1e4), Even("Time [ms]", 5, 10), Even("timestamp", 2e7, 1e4),
        Log("time", 99,
            [](int row) { return fmt::format("2024-02-29T23:59:59.{:02}+01:00", row); }),
        Log("time", 99, [](int row) { return fmt::format("29.02.2024 08:00:00.{:02}", row); }),
        Log("time", 99, [](int row) { return fmt::format("8:00:00.{:02}", row); })}) {
    const Dataset data = LoadText(text);
    EXPECT_EQ(data.schema.step, 0.01) << text.substr(0, 80);
    EXPECT_EQ(data.episodes.size(), 1);
  }
}

TEST_F(TimeTest, DatesCrossMonthsAndZones) {
  const Dataset data = LoadText(
      "time,x,u\n2024-02-29 23:59:59Z,1,0\n2024-03-01T01:00:00+01:00,2,0\n2024/03/01 "
      "00:00:01,3,0\n");
  EXPECT_EQ(RowCounts(data), Sizes{3});
  EXPECT_EQ(data.schema.step, 1);
}

TEST_F(TimeTest, AmbiguousTimesAreRefused) {
  EXPECT_TRUE(RefusesText(Even("t", 0, 20), {"unit", "--time 't:s'"}));
  EXPECT_EQ(LoadText(Even("t", 0, 20), {.state = {"x"}, .time = "t:ms"}).schema.step, 0.02);
  EXPECT_TRUE(RefusesText(Even("t", 45356, 1.0 / 86400), {"days"}));
  EXPECT_EQ(LoadText(Even("t", 45356, 1.0 / 86400), {.state = {"x"}, .time = "t:days"}).schema.step,
            1);
  EXPECT_TRUE(RefusesText("time,x,u\n01/02/2024 10:00:00,1,2\n", {"line 2", "one way only"}));
  EXPECT_TRUE(RefusesText(Even("t", 9, -0.01), {"never moves forward"}));
  EXPECT_TRUE(RefusesText(Log("t", 200, [](int row) { return std::to_string(row / 10); }),
                          {"--time none"}));
}

TEST_F(TimeTest, RepeatsAndGapsAreReportedByLine) {
  const Dataset data =
      LoadText("t,x,u\n0,0,0\n.01,1,0\n.02,2,0\n.02,9,0\n.03,3,0\n.50,4,0\n.51,5,0\n");
  ASSERT_EQ(RowCounts(data), (Sizes{4, 2}));
  EXPECT_TRUE(Same(data.episodes[0].states, {0, 1, 2, 3}));
  EXPECT_EQ(data.schema.step, 0.01);
  EXPECT_TRUE(HasNote(data, {"repeats", "line 5"}));
  EXPECT_TRUE(HasNote(data, {"gap", "line 7"}));
}

TEST_F(TimeTest, OneLostRowOrAResetSplits) {
  EXPECT_EQ(RowCounts(LoadText("t,x,u\n0,0,0\n.1,1,0\n,,\n.3,3,0\n.4,4,0\n0,0,0\n.1,1,0\n")),
            (Sizes{2, 2, 2}));
}

TEST_F(TimeTest, JitterIsAcceptedAndNeverResampled) {
  internal::Random random(1);
  const std::string text = Log("t", 500, [&](int row) {
    return fmt::format("{}", 0.01 * (row + random.Uniform(-0.2, 0.2)));
  });
  const Dataset data = LoadText(text);
  EXPECT_EQ(RowCounts(data), Sizes{500});
  EXPECT_EQ(data.schema.step, 0.01);
  EXPECT_EQ(LoadText(text, Every(0.01)).episodes[0].states, data.episodes[0].states);
}

TEST_F(TimeTest, TwoRatesAreRefusedUnlessResampled) {
  const Names paths = {Write("a.csv", Even("t", 0, 0.01, 5)),
                       Write("b.csv", Even("t", 0, 0.02, 5))};
  EXPECT_TRUE(Refuses([&] { return Load(paths, XU()); },
                      {"a.csv", "b.csv", "50 Hz", "100 Hz", "--step 0.02"}));
  EXPECT_EQ(RowCounts(Load(paths, Every(0.02))), (Sizes{3, 5}));
  EXPECT_TRUE(Refuses([&] { return Load(paths, Every(0.01)); }, {"b.csv", "only repeat rows"}));
  const auto two_rates = [](int row) {
    return row < 100 ? fmt::format("a,{}", 0.01 * row) : fmt::format("b,{}", 0.008 * row);
  };
  EXPECT_TRUE(RefusesText(Log("episode,t", 120, two_rates), {"lines 102-121", "0.008 s"}));
}

TEST_F(TimeTest, ResamplingHoldsThePastAndKeepsGaps) {
  EXPECT_TRUE(Same(LoadText(Even("t", 1.7e9, 0.01, 11), Every(0.025)).episodes[0].states,
                   {0, 2, 5, 7, 10}));
  const Dataset data = LoadText(
      Log("t", 20, [](int row) { return fmt::format("{}", (0.01 * row) + (row < 10 ? 0 : 7)); }),
      Every(0.05));
  ASSERT_EQ(data.episodes.size(), 2);
  EXPECT_TRUE(Same(data.episodes[0].states, {0, 5, 9}));
  EXPECT_TRUE(Same(data.episodes[1].states, {10, 15}));
}

TEST_F(TimeTest, ASparseTableIsJoinedAtTheStateSamples) {
  const Dataset data =
      LoadText("__time,x,u\n0,1,\n.04,,10\n.1,2,\n.14,,20\n.2,3,\n.24,,30\n.3,4,\n.34,,40\n");
  EXPECT_TRUE(Same(data.episodes[0].states, {2, 3, 4}));
  EXPECT_TRUE(Same(data.episodes[0].actions, {10, 20, 30}));
  EXPECT_EQ(data.schema.step, 0.1);
}

class TopicsTest : public FolderTest {
 protected:
  void WriteFlight(int flight) {
    const auto topic = [&](const char* name, const char* column, int interval, int scale) {
      std::string text = fmt::format("timestamp,{}\n", column);
      for (int time = 0; time <= 30; time += interval)
        text += fmt::format("{},{}\n", 1000 * time, (100 * flight) + (scale * time));
      Write(fmt::format("log{}_{}.csv", flight, name), text);
    };
    topic("gyro_0", "xyz[0]", 10, 1);
    topic("accel_0", "xyz[0]", 10, 2);
    topic("motors_0", "u", 4, 1);
  }
};

TEST_F(TopicsTest, EachFlightsFilesAreJoined) {
  for (const int flight : {1, 2, 11}) WriteFlight(flight);
  const Dataset data = Load({Path("")}, {.state = {"gyro_0:xyz", "accel_0:xyz"}, .action = {"u"}});
  ASSERT_EQ(RowCounts(data), (Sizes{4, 4, 4}));
  EXPECT_TRUE(Same(data.episodes[1].states, {200, 200, 210, 220, 220, 240, 230, 260}));
  EXPECT_TRUE(Same(data.episodes[2].actions, {1100, 1108, 1120, 1128}));
  EXPECT_EQ(data.schema.step, 0.01);
  const Episode known = LoadMatching({Path("log2_*")}, data.schema, {}, 1).episodes[0];
  EXPECT_TRUE(Same(known.states, {200, 200, kNan, kNan, kNan, kNan, kNan, kNan}));
  EXPECT_TRUE(Same(known.actions, data.episodes[1].actions));
}

TEST_F(TopicsTest, AColumnInTwoTopicsIsRefused) {
  WriteFlight(1);
  EXPECT_TRUE(Refuses([&] { return Load({Path("")}, {.state = {"xyz"}, .action = {"u"}}); },
                      {"TOPIC:COLUMN"}));
  EXPECT_TRUE(Refuses([&] { return Load({Path("")}, {.state = {"u"}, .action = {"xyz"}}); },
                      {"TOPIC:COLUMN"}));
}

}  // namespace
}  // namespace farstep
