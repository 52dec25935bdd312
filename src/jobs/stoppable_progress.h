// The progress of a command that Ctrl-C stops in good order.
#ifndef FARSTEP_JOBS_STOPPABLE_PROGRESS_H_
#define FARSTEP_JOBS_STOPPABLE_PROGRESS_H_

#include <string>
#include <utility>

#include "farstep/report.h"
#include "jobs/console.h"

namespace farstep::internal {

// It ends its line when it goes, also on an exception.
class StoppableProgress {
 public:
  // `outcome` follows "Stopping" in the answer to Ctrl-C.
  StoppableProgress(Console& console, bool quiet, const char* outcome)
      : console_(&console), text_(console.Columns()), quiet_(quiet), outcome_(outcome) {}
  StoppableProgress(const StoppableProgress&) = delete;
  StoppableProgress& operator=(const StoppableProgress&) = delete;
  ~StoppableProgress() { console_->Show(text_.Finish()); }

  // Returns whether to go on.
  bool operator()(const Progress& progress) {
    if (InterruptGuard::Interrupted() && !std::exchange(stopping_, true)) {
      console_->Show(text_.Finish());
      console_->Say(std::string("Stopping ") + outcome_ + ". Press Ctrl-C again to abort.");
    }
    if (!quiet_ && !stopping_) console_->Show(text_.Update(progress));
    return !stopping_;
  }

 private:
  Console* console_;
  ProgressText text_;
  bool quiet_;
  const char* outcome_;
  bool stopping_ = false;
};

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STOPPABLE_PROGRESS_H_
