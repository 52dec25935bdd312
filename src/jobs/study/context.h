// What the jobs in one process share.
#ifndef FARSTEP_JOBS_STUDY_CONTEXT_H_
#define FARSTEP_JOBS_STUDY_CONTEXT_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "base/monitor.h"
#include "farstep/options.h"

namespace farstep::internal {

class JobContext {
 public:
  explicit JobContext(Extensions extensions) : extensions_(std::move(extensions)) {}

  // They may call Python, so use them and what they make inside OnCallingThread only.
  [[nodiscard]] const Extensions& extensions() const { return extensions_; }
  // How many a job may use.
  [[nodiscard]] int threads() const { return job_threads_; }
  // Once it is stopped, a job should end soon. Whatever it then returns or throws is dropped.
  [[nodiscard]] Monitor& monitor() { return monitor_; }
  void ThrowIfStopped();

  // Runs `work` on the thread that started the study, and waits for it.
  void OnCallingThread(const std::function<void()>& work);

  // What `make` returns, made once for the jobs that ask for `key` at about the same time. Keys
  // with another first word do not crowd it out, so simulated logs cost no trained agent.
  template <class Make, class Made = std::invoke_result_t<Make>>
  std::shared_ptr<const Made> Shared(const std::string& key, const Make& make) {
    return std::static_pointer_cast<const Made>(
        SharedErased(key, [&] { return std::make_shared<const Made>(make()); }));
  }

  // Calls task(index) for each index below `count` on `threads` new threads, in order. Meanwhile
  // this thread serves OnCallingThread, and calls `proceed`; false or an exception stops the tasks.
  void RunTasks(std::size_t count, int threads, const std::function<void(std::size_t)>& task,
                const std::function<bool()>& proceed);

 private:
  using Erased = std::shared_ptr<const void>;
  Erased SharedErased(const std::string& key, const std::function<Erased()>& make);
  void ServeOneCall();

  Extensions extensions_;
  int job_threads_ = 1;
  Monitor monitor_;
  // While RunTasks runs: calls its `proceed`, if on its thread and if that is due.
  std::function<void()> poll_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::packaged_task<void()>> calls_;
  std::list<std::pair<std::string, std::shared_future<Erased>>> shared_;  // The latest used first.
};

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_CONTEXT_H_
