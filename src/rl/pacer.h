// Progress, the time limit and stopping, for a run that stays on the calling thread.
#ifndef FARSTEP_RL_PACER_H_
#define FARSTEP_RL_PACER_H_

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/monitor.h"
#include "farstep/train_policy.h"

namespace farstep::internal {

// Unwinds a run to its main loop. It is thrown only where the run's state is whole.
struct Stopped {
  StopReason reason;
};

class Pacer {
 public:
  // The options must outlive it.
  explicit Pacer(const TrainPolicyOptions& options)
      : options_(&options), time_limit_(options.time_limit) {}

  [[nodiscard]] double seconds() const;
  void Set(std::string stage, double fraction);
  void LiftTimeLimit() { time_limit_.reset(); }
  // Reports now and then, and throws Stopped once the run is to end.
  void Poll();
  // Polls while `job` runs on another thread. If that throws, the job's result is to be dropped.
  void Watch(const std::function<void(Monitor&)>& job);

 private:
  const TrainPolicyOptions* options_;
  std::optional<double> time_limit_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  double next_report_ = 0;
  Progress progress_;
  // The seconds and the fraction when this call first made headway.
  std::optional<std::pair<double, double>> first_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_PACER_H_
