// A job's episodes, from a system or from an agent that learned on it.
#ifndef FARSTEP_JOBS_STUDY_SYSTEM_LOGS_H_
#define FARSTEP_JOBS_STUDY_SYSTEM_LOGS_H_

#include <functional>
#include <memory>

#include "jobs/study/log_origin.h"

namespace farstep::internal {

struct SystemFacts {
  bool in_python = false;
  bool controlled = false;
  int steps = 0;
};

SystemFacts Facts(const LogOrigin& origin, JobContext& context);
// Calls `use` on a thread that may run the system.
void UseSystem(const LogOrigin& origin, JobContext& context,
               const std::function<void(System&)>& use, const SystemOptions& more_noise = {});
// Episodes evenly spaced through the agent's training are dealt at random to the roles.
Dataset FromReplay(const LogOrigin& origin, Role role, JobContext& context);
std::shared_ptr<const Dataset> Simulated(const LogOrigin& origin, Role role, JobContext& context);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_SYSTEM_LOGS_H_
