// Options of train-policy as settings. They take a prefix, since fit has some of the same names.
#ifndef FARSTEP_JOBS_STUDY_AGENT_SETTINGS_H_
#define FARSTEP_JOBS_STUDY_AGENT_SETTINGS_H_

#include <string>

#include "farstep/train_policy.h"
#include "jobs/study/context.h"
#include "jobs/study/settings.h"

namespace farstep::internal {

Values AgentSettings(const std::string& prefix);
TrainPolicyOptions ReadAgent(const std::string& prefix, const Settings& settings);
// Cuts the agent's work to a few milliseconds.
void ShrinkAgent(const std::string& prefix, Settings& settings);

// Gives a run the job's threads, and makes it stop with the study.
void RunInJob(TrainPolicyOptions& options, JobContext& context);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_AGENT_SETTINGS_H_
