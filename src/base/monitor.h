// Progress and cancellation of a long job.
#ifndef FARSTEP_BASE_MONITOR_H_
#define FARSTEP_BASE_MONITOR_H_

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

namespace farstep::internal {

// Shared by the job's threads and the one that watches them.
class Monitor {
 public:
  void SetStage(const std::string& stage);
  // Work is in any unit. `left` is what remains to be done from now on.
  void Plan(double left) { total_ = done_ + left; }
  void Advance(double work) { done_ += work; }
  void Stop() { stopped_ = true; }

  [[nodiscard]] std::string stage() const;
  [[nodiscard]] double fraction() const;
  [[nodiscard]] bool stopped() const { return stopped_; }

  // Runs `job` on another thread, and `watch` on this one a few times a second until it ends. An
  // exception from either stops the job and is rethrown.
  void Watch(const std::function<void()>& job, const std::function<void()>& watch);

 private:
  mutable std::mutex mutex_;
  std::string stage_;
  std::atomic<double> done_ = 0;
  std::atomic<double> total_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace farstep::internal

#endif  // FARSTEP_BASE_MONITOR_H_
