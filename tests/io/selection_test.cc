#include <stdexcept>

#include "io/fixtures.h"

namespace farstep {
namespace {

using SelectionTest = FolderTest;

constexpr const char* kDrone =
    "t,m1,m2,mass,q[0],q[1],q[2],q[3],a*,ab,yaw\n0,1,2,3,4,5,6,7,8,9,10\n0.5,1,2,3,4,5,6,7,8,9,"
    "10\n";

TEST_F(SelectionTest, NamesArraysAndGlobs) {
  const auto state = [&](const Names& selectors) {
    return LoadText(kDrone, {.state = selectors}).schema.state;
  };
  EXPECT_EQ(state({"yaw", "m[12]"}), (Names{"yaw", "m1", "m2"}));
  EXPECT_EQ(state({"a*"}), Names{"a*"});
  EXPECT_EQ(state({"q[1]"}), Names{"q[1]"});
  EXPECT_EQ(state({"q"}), (Names{"q[0]", "q[1]", "q[2]", "q[3]"}));
  EXPECT_EQ(state({"q[*]"}), state({"q"}));
  EXPECT_EQ(state({"*"}).size(), 10);
}

TEST_F(SelectionTest, AGlobSkipsColumnsNamedElsewhere) {
  const Dataset data = LoadText(kDrone, {.state = {"mass"}, .action = {"m*"}, .output = {"yaw"}});
  EXPECT_EQ(data.schema.action, (Names{"m1", "m2"}));
  EXPECT_TRUE(Same(data.episodes[0].actions, {1, 2, 1, 2}));
  EXPECT_TRUE(Same(data.episodes[0].outputs, {10, 10}));
}

TEST_F(SelectionTest, BadSelectionsAreRefused) {
  EXPECT_TRUE(RefusesText(kDrone, {"log.csv", "\"z*\"", "mass, q[0..3]"}, {.state = {"z*"}}));
  EXPECT_TRUE(
      RefusesText(kDrone, {"\"m1\"", "--state and --action"}, {.state = {"m1"}, .action = {"m1"}}));
  EXPECT_TRUE(RefusesText(kDrone, {"--state and --action"}, {.state = {"m*"}, .action = {"m?"}}));
  EXPECT_TRUE(RefusesText(kDrone, {"--time and --state"}, {.state = {"t"}, .time = "t"}));
  EXPECT_TRUE(RefusesText(kDrone, {"\"clock\""}, {.state = {"yaw"}, .time = "clock"}));
  EXPECT_THROW(LoadText(kDrone, {.state = {"yaw"}, .step = 0}), std::invalid_argument);
}

TEST_F(SelectionTest, RotationsMustBeStateColumns) {
  const Names parts = {"q[3]", "q[0]", "q[1]", "q[2]"};
  const Schema schema =
      LoadText(kDrone, {.state = {"yaw", "q"}, .angle = {"yaw:deg"}, .quaternion = parts}).schema;
  EXPECT_TRUE((schema.angles == std::vector<Angle>{{.name = "yaw", .degrees = true}}));
  EXPECT_TRUE((schema.quaternions == std::vector<Quaternion>{{"q[3]", "q[0]", "q[1]", "q[2]"}}));
  EXPECT_TRUE(RefusesText(kDrone, {"not a state column"}, {.state = {"q"}, .angle = {"yaw"}}));
  EXPECT_TRUE(RefusesText(kDrone, {"four"}, {.state = {"q"}, .quaternion = {"q[0]"}}));
  EXPECT_TRUE(RefusesText(kDrone, {"which of"}, {.state = {"q"}, .quaternion = {"q"}}));
  EXPECT_TRUE(RefusesText(kDrone, {"--angle and --quaternion"},
                          {.state = {"q"}, .angle = {"q[0]"}, .quaternion = parts}));
}

TEST_F(SelectionTest, ObviousNamesAreRecognisedAndOthersListed) {
  const Dataset data = LoadText("episode,time,obs_0,obs_1,action,reward,info\n7,0,1,2,3,4,5\n", {});
  EXPECT_TRUE((data.schema == Schema{.state = {"obs_0", "obs_1"},
                                     .action = {"action"},
                                     .output = {"reward"},
                                     .time = "time",
                                     .episode = "episode"}));
  EXPECT_TRUE(HasNote(data, {"state obs_0, obs_1; action action; output reward"}));
  EXPECT_EQ(LoadText("x1,x2,u\n1,2,3\n", {}).schema.state, (Names{"x1", "x2"}));
  EXPECT_TRUE(RefusesText("t,x,y,u\n0,1,2,3\n", {"t, x, y, u", "--state 'x,y' --action 'u'"}, {}));
}

TEST_F(SelectionTest, ObviousTimeAndEpisodeColumnsCanBeDeclined) {
  const std::string text = "run,t,x\n1,0,1\n1,0.1,2\n2,0,3\n";
  EXPECT_EQ(RowCounts(LoadText(text, {.state = {"x"}})), (Sizes{2, 1}));
  EXPECT_EQ(RowCounts(LoadText(text, {.state = {"x"}, .time = "none", .episode = "none"})),
            Sizes{3});
  EXPECT_EQ(LoadText(text, {.state = {"t"}}).schema.time, "");
}

}  // namespace
}  // namespace farstep
