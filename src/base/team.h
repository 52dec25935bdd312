// A small team of threads for loops of independent tasks.
#ifndef FARSTEP_BASE_TEAM_H_
#define FARSTEP_BASE_TEAM_H_

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace farstep::internal {

// A team lives for one job and starts its threads on first need, so none outlives a call or is
// lost in a fork. Tasks run with denormals flushed to zero.
class Team {
 public:
  // 0 threads means one for each core that this process may use.
  // `poll`, as in PredictOptions, is called by Poll.
  explicit Team(int threads, std::function<void()> poll = {});
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  [[nodiscard]] std::size_t size() const { return size_; }

  // For long tasks to call now and then. Throws once `poll` or another task has thrown.
  void Poll();

  // Calls task(index, worker) for each index below `count`, starting them in order, and rethrows
  // a task's exception. The caller is worker 0. A loop inside a loop of several tasks runs on its
  // own thread alone, as worker 0. Allocates nothing once the threads have started.
  template <class Task>
  void For(std::size_t count, const Task& task) {
    Run(count, &task, [](const void* erased, std::size_t index, std::size_t worker) {
      (*static_cast<const Task*>(erased))(index, worker);
    });
  }

  // Calls half(index) twice, never at once, for each index below `count`. Jobs that would leave
  // threads idle at the end do their first half before all others and their second after.
  template <class Half>
  void ForHalves(std::size_t count, const Half& half) {
    const std::size_t split = count > size_ ? count % size_ : 0;
    std::vector<std::mutex> locks(split);
    For(count + split, [&](std::size_t task, std::size_t /*worker*/) {
      const std::size_t index = task % count;
      if (index < split) {
        const std::scoped_lock lock(locks[index]);
        half(index);
      } else {
        half(index);
        half(index);
      }
    });
  }

 private:
  using Call = void (*)(const void*, std::size_t, std::size_t);
  void Run(std::size_t count, const void* task, Call call);
  void Work(std::size_t worker);
  void Drain(std::size_t worker);

  std::size_t size_;
  std::function<void()> poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point polled_ = std::chrono::steady_clock::now();
  std::vector<std::thread> threads_;
  std::mutex error_mutex_;
  std::exception_ptr error_;
  std::optional<int> avoided_core_;
  bool busy_ = false;
  const void* task_ = nullptr;
  Call call_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<bool> quit_ = false;
  // The caller waits for tasks and not for threads, so a thread without a core delays nobody.
  alignas(64) std::atomic<std::uint32_t> round_ = 0;
  std::atomic<std::int64_t> unclaimed_ = 0;
  alignas(64) std::atomic<std::uint32_t> unfinished_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_BASE_TEAM_H_
