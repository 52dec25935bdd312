#include "base/team.h"

#include <fmt/core.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace farstep::internal {
namespace {

constexpr int kMostThreads = 1024;
constexpr auto kPollInterval = std::chrono::milliseconds(100);
constexpr auto kSpin = std::chrono::microseconds(200);

#ifdef __x86_64__
// Denormals, which decaying moments reach, cost x86 processors a hundred cycles each.
class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(saved_ | kFlushToZero | kDenormalsAreZero); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushToZero = 0x8000;
  static constexpr unsigned kDenormalsAreZero = 0x40;
  unsigned saved_ = _mm_getcsr();
};
void Pause() { _mm_pause(); }
#else
struct FlushDenormals {};
void Pause() {}
#endif

#ifdef __linux__
std::size_t UsableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

int CurrentCore() { return sched_getcpu(); }

// Keeps a worker off the caller's core. Schedulers that pack threads to save power or virtual
// processors otherwise leave both on one core for a second or more.
void Avoid(std::thread& worker, int core) {
  cpu_set_t cores;
  if (core < 0 || sched_getaffinity(0, sizeof(cores), &cores) != 0) return;
  CPU_CLR(core, &cores);
  if (CPU_COUNT(&cores) > 0) pthread_setaffinity_np(worker.native_handle(), sizeof(cores), &cores);
}
#else
std::size_t UsableCores() { return std::max(1U, std::thread::hardware_concurrency()); }
int CurrentCore() { return 0; }
void Avoid(std::thread& /*worker*/, int /*core*/) {}
#endif

// Spins briefly, as the next loop usually follows within microseconds, and then sleeps.
void AwaitChange(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
  const auto end = std::chrono::steady_clock::now() + kSpin;
  do {
    for (int spin = 0; spin < 256; ++spin) {
      if (value.load(std::memory_order_acquire) != old) return;
      Pause();
    }
    std::this_thread::yield();
  } while (std::chrono::steady_clock::now() < end);
  value.wait(old);
}

}  // namespace

Team::Team(int threads, std::function<void()> poll)
    : size_(threads > 0 ? threads : UsableCores()), poll_(std::move(poll)) {
  if (threads < 0 || threads > kMostThreads) {
    throw std::invalid_argument(
        fmt::format("threads is {}. Give 1 to {}, or 0 to use every core.", threads, kMostThreads));
  }
}

Team::~Team() {
  if (threads_.empty()) return;
  quit_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Team::Poll() {
  if (!poll_) return;
  if (const std::scoped_lock lock(error_mutex_); error_) std::rethrow_exception(error_);
  if (std::this_thread::get_id() != owner_) return;
  if (const auto now = std::chrono::steady_clock::now(); now - polled_ >= kPollInterval) {
    polled_ = now;
    poll_();
  }
}

void Team::Run(std::size_t count, const void* task, Call call) {
  [[maybe_unused]] const FlushDenormals flush;
  if (busy_ || size_ == 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) call(task, index, 0);
    return;
  }
  while (threads_.size() + 1 < std::min(size_, count)) {
    threads_.emplace_back(&Team::Work, this, threads_.size() + 1);
    avoided_core_.reset();
  }
  if (const int core = CurrentCore(); core != avoided_core_) {
    avoided_core_ = core;
    // With more threads than cores, some have to share the caller's.
    if (size_ <= UsableCores()) {
      for (std::thread& thread : threads_) Avoid(thread, core);
    }
  }
  busy_ = true;
  task_ = task;
  call_ = call;
  count_ = count;
  unfinished_.store(static_cast<std::uint32_t>(count), std::memory_order_relaxed);
  unclaimed_.store(static_cast<std::int64_t>(count), std::memory_order_release);
  ++round_;
  round_.notify_all();
  Drain(0);
  while (const std::uint32_t left = unfinished_.load()) AwaitChange(unfinished_, left);
  busy_ = false;
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void Team::Work(std::size_t worker) {
  [[maybe_unused]] const FlushDenormals flush;
  for (std::uint32_t round = round_; !quit_; round = round_) {
    Drain(worker);
    AwaitChange(round_, round);
  }
}

void Team::Drain(std::size_t worker) {
  for (std::int64_t left = unclaimed_--; left > 0; left = unclaimed_--) {
    try {
      call_(task_, count_ - static_cast<std::size_t>(left), worker);
    } catch (...) {
      const std::scoped_lock lock(error_mutex_);
      if (!error_) error_ = std::current_exception();
    }
    if (--unfinished_ == 0) unfinished_.notify_one();
  }
}

}  // namespace farstep::internal
