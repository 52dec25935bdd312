#include "rl/pacer.h"

#include <utility>

namespace farstep::internal {

double Pacer::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void Pacer::Set(std::string stage, double fraction) {
  progress_.stage = std::move(stage);
  progress_.fraction = fraction;
  if (!first_ && fraction > 0) first_.emplace(seconds(), fraction);
}

void Pacer::Poll() {
  constexpr double kSecondsBetweenReports = 0.1;
  const double now = seconds();
  if (time_limit_ && now >= *time_limit_) throw Stopped{StopReason::kTimeLimit};
  if (!options_->progress || now < next_report_) return;
  next_report_ = now + kSecondsBetweenReports;
  if (first_ && progress_.fraction > first_->second + 0.01) {
    progress_.seconds_left =
        (now - first_->first) * (1 - progress_.fraction) / (progress_.fraction - first_->second);
  }
  if (!options_->progress(progress_)) throw Stopped{StopReason::kInterrupted};
}

void Pacer::Watch(const std::function<void(Monitor&)>& job) {
  Monitor monitor;
  monitor.Watch([&] { job(monitor); }, [&] { Poll(); });
}

}  // namespace farstep::internal
