// The data of a job: simulated, or read from files.
#ifndef FARSTEP_JOBS_STUDY_JOB_LOGS_H_
#define FARSTEP_JOBS_STUDY_JOB_LOGS_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "farstep/data.h"
#include "farstep/system.h"
#include "jobs/study/log_origin.h"

namespace farstep::internal {

struct JobLogs {
  Dataset data;   // With `added_noise`.
  Dataset clean;  // Without it. Empty if there is none.
};

// The settings that decide the data.
Values LogSettings();

// Checks them, and returns the most steps in an episode of that role, or 0 if it has no episodes.
std::size_t CheckLogs(const Settings& settings, Role role, JobContext& context);
// Only validation data may have no episodes. Each role is independent of the others' sizes.
// Simulated logs have their reward only if asked.
JobLogs MakeLogs(const Settings& settings, Role role, JobContext& context, bool reward = false);
// Calls `use` where it may, with the system, whose sensors have the logs' `added_noise`.
void UseNoisySystem(const Settings& settings, JobContext& context,
                    const std::function<void(System&)>& use);
// What chose the actions of each test episode. Empty unless the system has a controller.
std::vector<Feedback> TestControllers(const Settings& settings, JobContext& context);

// For each of the first few states, a curve against the row.
void AddRows(const std::string& name, const Schema& schema, const std::vector<double>& states,
             Metrics& metrics);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_JOB_LOGS_H_
