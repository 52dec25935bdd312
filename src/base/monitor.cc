#include "base/monitor.h"

#include <algorithm>
#include <chrono>
#include <future>

namespace farstep::internal {

void Monitor::SetStage(const std::string& stage) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
}

std::string Monitor::stage() const {
  const std::scoped_lock lock(mutex_);
  return stage_;
}

double Monitor::fraction() const { return total_ > 0 ? std::min(1.0, done_ / total_) : 0; }

void Monitor::Watch(const std::function<void()>& job, const std::function<void()>& watch) {
  // Its destructor waits for the job.
  std::future<void> result = std::async(std::launch::async, job);
  try {
    do {
      watch();
    } while (result.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready);
  } catch (...) {
    Stop();
    throw;
  }
  result.get();
}

}  // namespace farstep::internal
