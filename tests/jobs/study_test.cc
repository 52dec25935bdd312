#include "farstep/study.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "base/files.h"
#include "farstep/options.h"
#include "jobs/study/context.h"
#include "jobs/study/rank_correlation.h"

namespace farstep::internal {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class StudyTest : public testing::Test {
 protected:
  StudyTest() {
    fs::create_directories(folder);
    options.out = (folder / "out").string();
    options.tiny = true;
    options.threads = 2;
  }
  ~StudyTest() override { fs::remove_all(folder); }

  fs::path folder = fs::temp_directory_path() / ("farstep-study-" + std::to_string(getpid()));
  StudyOptions options;
};

TEST_F(StudyTest, ASchedulerOfOnesOwnGivesTheSameResults) {
  const std::string local = ReadFile(Study("paper1/no-input", options).parts.at(0).csv);
  Extensions extensions;
  extensions.scheduler = [](const auto& /*address*/, const auto& jobs, const auto& deliver,
                            const auto& /*proceed*/) {
    const StudyWorker worker({});
    for (std::size_t k = jobs.size(); k-- > 0;) deliver(k, worker.Run(jobs[k]));
  };
  options.out += "2";
  options.scheduler = "here";
  const StudyResult result = Study("paper1/no-input", options, extensions);
  EXPECT_EQ(result.ran, 12);
  EXPECT_EQ(ReadFile(result.parts.at(0).csv), local);
}

TEST_F(StudyTest, AWorkerSeesThatLogsHaveChanged) {
  const StudyWorker worker({});
  Extensions extensions;
  extensions.scheduler = [&](const auto& /*address*/, const auto& jobs, const auto& deliver,
                             const auto& /*proceed*/) { deliver(0, worker.Run(jobs.at(0))); };
  options.scheduler = "here";
  options.logs = folder.string();
  const std::string study = (folder / "own.toml").string();
  WriteFileAtomically(study, R"(kind = "data"
    settings = { data = "{logs}/log.csv", test = "{logs}/test.csv", state = "x" })");
  WriteFileAtomically(folder / "test.csv", "x\n0\n1\n");
  for (const std::string x : {"3", "4"}) {
    WriteFileAtomically(folder / "log.csv", "x\n0\n" + x + "\n");
    EXPECT_THAT(ReadFile(Study(study, options, extensions).parts.at(0).csv),
                HasSubstr("state_mean,,," + x + "\n"));
  }
}

TEST_F(StudyTest, SaysWhatToInstallBeforeAnyJobRuns) {
  EXPECT_THAT([&] { Study("paper1/robots", options); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("pip install")));
  options.scheduler = "here";
  EXPECT_THAT([&] { Study("paper1/poles", options); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("farstep[dask]")));
  EXPECT_FALSE(fs::exists(options.out));
}

TEST(StudyWorkerTest, RefusesAJobOfAnotherVersion) {
  EXPECT_THAT(StudyWorker({}).Run(R"({"farstep": "0.0.0", "kind": "fit", "settings": {}})"),
              HasSubstr("Install the same on both"));
}

TEST(JobContextTest, SharedWorkRunsOnceAndOnTheCallingThread) {
  JobContext context({});
  const auto caller = std::this_thread::get_id();
  std::atomic<int> made = 0;
  std::atomic<int> sum = 0;
  const auto make = [&] {
    context.OnCallingThread([&] { made += std::this_thread::get_id() == caller ? 1 : 100; });
    return 7;
  };
  context.RunTasks(
      20, 4, [&](std::size_t /*k*/) { sum += *context.Shared("key", make); }, [] { return true; });
  EXPECT_EQ(made, 1);
  EXPECT_EQ(sum, 140);
}

TEST(JobContextTest, SharedWorkOutlastsAnyAmountOfAnotherKind) {
  JobContext context({});
  const auto share = [&](const std::string& key, int value) {
    return *context.Shared(key, [&] { return value; });
  };
  share("agent 0", 1);
  for (int k = 0; k < 100; ++k) share("logs " + std::to_string(k), 1);
  EXPECT_EQ(share("agent 0", 2), 1);
  EXPECT_EQ(share("logs 99", 2), 1);
  EXPECT_EQ(share("logs 0", 2), 2);
}

TEST(JobContextTest, AnExceptionFromTheCallerStopsTheTasks) {
  JobContext context({});
  const auto wait = [&](std::size_t /*k*/) {
    while (!context.monitor().stopped()) std::this_thread::yield();
  };
  EXPECT_THROW(context.RunTasks(9, 2, wait, []() -> bool { throw std::domain_error("stop"); }),
               std::domain_error);
}

TEST(RankCorrelationTest, TiesShareTheirRank) {
  // The ranks are 1, 2.5, 2.5, 4, 5 and 2, 1, 4, 3, 5.
  const RankCorrelation found =
      CorrelateRanks({{1, 20}, {2, 10}, {2, 40}, {9, 30}, {INFINITY, 50}});
  EXPECT_NEAR(found.value, 6.5 / std::sqrt(9.5 * 10), 1e-12);
  EXPECT_LT(found.low, 0);
  EXPECT_GT(found.high, found.value);
  EXPECT_TRUE(std::isnan(CorrelateRanks({{1, 2}, {1, 3}}).value));
  EXPECT_TRUE(std::isnan(CorrelateRanks({}).value));
}

}  // namespace
}  // namespace farstep::internal
