#include "farstep/options.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

#include "jobs/spelling.h"

namespace farstep {
namespace {

using testing::ElementsAre;
using testing::Pair;

std::string Complaint(const Arguments& arguments) {
  try {
    static_cast<void>(ParseOptions(Command::kFit, arguments));
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(OptionsTest, TextReachesTheTypedFields) {
  const Options options = ParseOptions(Command::kFit, {{"horizon", {"all"}},
                                                       {"test", {"none"}},
                                                       {"model", {"pe-s"}},
                                                       {"hidden", {"8", "4"}},
                                                       {"scaling", {"false"}},
                                                       {"seed", {"18446744073709551615"}},
                                                       {"step", {"1e-2"}},
                                                       {"derivative", {"x=vx"}},
                                                       {"tolerance", {"a=b=0.05"}}});
  EXPECT_EQ(options.fit.horizon, kAllSteps);
  EXPECT_FALSE(options.fit.hold_out_test);
  EXPECT_TRUE(options.test.empty());
  EXPECT_EQ(options.fit.model, ModelKind::kPeS);
  EXPECT_THAT(options.fit.hidden, testing::Optional(ElementsAre(8, 4)));
  EXPECT_EQ(options.fit.scaling, false);
  EXPECT_EQ(options.fit.seed, UINT64_MAX);
  EXPECT_EQ(options.load.step, 0.01);
  EXPECT_THAT(options.fit.derivative, ElementsAre(Pair("x", "vx")));
  EXPECT_THAT(options.fit.tolerance, ElementsAre(Pair("a=b", 0.05)));
  EXPECT_FALSE(options.fit.epochs);
}

TEST(OptionsTest, ComplaintsNameTheValueAndTheRemedy) {
  EXPECT_EQ(Complaint({{"effort", {"fast"}}}),
            "effort is \"fast\". Give one of quick|normal|thorough.");
  EXPECT_EQ(Complaint({{"horizon", {"0"}}}),
            "horizon is \"0\". Give a number of steps from 1, or all.");
  EXPECT_EQ(Complaint({{"epochs", {"2.5"}}}),
            "epochs is \"2.5\". Give a whole number that is not negative.");
  EXPECT_EQ(Complaint({{"beta", {"nan"}}}), "beta is \"nan\". Give a number that is not negative.");
  EXPECT_EQ(Complaint({{"tolerance", {"x"}}}), "tolerance is \"x\". Give COLUMN=VALUE.");
  EXPECT_EQ(Complaint({{"horizn", {"5"}}}), "There is no option \"horizn\". Did you mean horizon?");
}

TEST(OptionsTest, SamplesImplyASamplingPropagation) {
  Options options = ParseOptions(Command::kPredict, {{"samples", {"3"}}});
  EXPECT_EQ(options.ForPredict().propagation, Propagation::kTsInfinity);
  options.propagation = Propagation::kExpectation;
  EXPECT_THROW(static_cast<void>(options.ForPredict()), std::invalid_argument);
}

TEST(SpellingTest, ListsSplitAtUnescapedCommas) {
  EXPECT_THAT(SplitList("a,q[0\\,1],,b\\c"), ElementsAre("a", "q[0,1]", "b\\c"));
}

TEST(SpellingTest, TheRepeatCommandIsQuotedForAShell) {
  EXPECT_EQ(internal::FitCommandLine({{"data", {"it's.csv", "-x.csv"}},
                                      {"state", {"-a", "b,c"}},
                                      {"action", {"m*"}},
                                      {"time_limit", {"5"}},
                                      {"scaling", {"false"}}}),
            R"(farstep fit 'it'\''s.csv' ./-x.csv --state='-a,b\,c' --action 'm*' --time-limit 5 )"
            "--no-scaling");
}

}  // namespace
}  // namespace farstep
