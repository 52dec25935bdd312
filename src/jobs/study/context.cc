#include "jobs/study/context.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/team.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostShared = 16;
constexpr auto kPollInterval = std::chrono::milliseconds(50);

}  // namespace

void JobContext::ThrowIfStopped() {
  if (poll_) poll_();
  if (monitor_.stopped()) throw std::runtime_error("The study was stopped.");
}

void JobContext::OnCallingThread(const std::function<void()>& work) {
  if (!poll_) return work();
  std::future<void> done;
  {
    const std::scoped_lock lock(mutex_);
    const auto call = [&] {
      ThrowIfStopped();
      work();
    };
    done = calls_.emplace_back(call).get_future();
  }
  wake_.notify_one();
  done.get();
}

JobContext::Erased JobContext::SharedErased(const std::string& key,
                                            const std::function<Erased()>& make) {
  const auto has_key = [&](const auto& entry) { return entry.first == key; };
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find_if(shared_, has_key); found != shared_.end()) {
    shared_.splice(shared_.begin(), shared_, found);
    const std::shared_future<Erased> made = found->second;
    lock.unlock();
    return made.get();
  }
  std::packaged_task<Erased()> making(make);
  const std::shared_future<Erased> made = shared_.emplace_front(key, making.get_future()).second;
  const std::string kind = key.substr(0, key.find(' '));
  std::size_t kept = 0;
  shared_.remove_if(
      [&](const auto& entry) { return entry.first.starts_with(kind) && ++kept > kMostShared; });
  lock.unlock();
  making();
  try {
    return made.get();
  } catch (...) {
    lock.lock();
    shared_.remove_if(has_key);
    throw;
  }
}

void JobContext::ServeOneCall() {
  std::unique_lock lock(mutex_);
  if (calls_.empty()) wake_.wait_for(lock, kPollInterval);
  if (calls_.empty()) return;
  std::packaged_task<void()> call = std::move(calls_.front());
  calls_.pop_front();
  lock.unlock();
  call();
}

void JobContext::RunTasks(std::size_t count, int threads,
                          const std::function<void(std::size_t)>& task,
                          const std::function<bool()>& proceed) {
  const std::size_t cores = Team(threads).size();
  job_threads_ =
      static_cast<int>(std::max<std::size_t>(cores / std::max<std::size_t>(count, 1), 1));
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> finished = 0;
  std::exception_ptr error;
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      monitor_.Stop();
      const std::scoped_lock lock(mutex_);
      if (!error) error = std::current_exception();
    }
  };
  std::chrono::steady_clock::time_point due;
  poll_ = [&, caller = std::this_thread::get_id()] {
    if (std::this_thread::get_id() != caller || std::chrono::steady_clock::now() < due) return;
    due = std::chrono::steady_clock::now() + kPollInterval;
    guarded([&] {
      if (!monitor_.stopped() && !proceed()) monitor_.Stop();
    });
  };
  const auto drain = [&] {
    for (std::size_t k = next++; k < count && !monitor_.stopped(); k = next++) task(k);
  };
  {
    std::vector<std::jthread> workers;
    guarded([&] {
      while (workers.size() < std::min(cores, count)) {
        workers.emplace_back([&] {
          guarded(drain);
          ++finished;
          wake_.notify_one();
        });
      }
    });
    while (finished < workers.size()) {
      poll_();
      ServeOneCall();
    }
  }
  poll_ = nullptr;
  if (error) std::rethrow_exception(error);
}

}  // namespace farstep::internal
