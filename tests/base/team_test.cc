#include "base/team.h"

#include <gmock/gmock.h>

#include <atomic>
#include <stdexcept>
#include <vector>

#include "base/monitor.h"

namespace farstep::internal {
namespace {

TEST(TeamTest, RunsEachTaskOnceAtAnySizeAndWhenNested) {
  for (const int threads : {1, 2, 8}) {
    Team team(threads);
    std::vector<int> counts(35);
    for (int round = 0; round < 200; ++round) {
      team.For(7, [&](std::size_t outer, std::size_t worker) {
        EXPECT_LT(worker, team.size());
        team.For(5,
                 [&](std::size_t inner, std::size_t /*worker*/) { ++counts[outer * 5 + inner]; });
      });
    }
    EXPECT_THAT(counts, testing::Each(200));
  }
}

TEST(TeamTest, RunsBothHalvesOfEachJob) {
  Team team(3);
  for (std::size_t jobs = 0; jobs < 9; ++jobs) {
    std::vector<int> halves(jobs);
    team.ForHalves(jobs, [&](std::size_t job) { ++halves[job]; });
    EXPECT_THAT(halves, testing::Each(2));
  }
}

TEST(TeamTest, RethrowsAndStaysUsable) {
  Team team(2);
  const auto fail = [](std::size_t task, std::size_t /*worker*/) {
    if (task == 5) throw std::runtime_error("task 5");
  };
  EXPECT_THROW(team.For(8, fail), std::runtime_error);
  EXPECT_NO_THROW(team.For(4, fail));
}

TEST(MonitorTest, AnExceptionInTheWatcherStopsTheJob) {
  Monitor monitor;
  std::atomic<bool> ended = false;
  const auto job = [&] {
    while (!monitor.stopped()) std::this_thread::yield();
    ended = true;
  };
  EXPECT_THROW(monitor.Watch(job, [] { throw std::logic_error("stop"); }), std::logic_error);
  EXPECT_TRUE(ended);
}

}  // namespace
}  // namespace farstep::internal
