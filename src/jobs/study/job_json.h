// Jobs and their results as JSON, which is what is stored and what a scheduler sees.
#ifndef FARSTEP_JOBS_STUDY_JOB_JSON_H_
#define FARSTEP_JOBS_STUDY_JOB_JSON_H_

#include <string>

#include "jobs/study/kind.h"

namespace farstep::internal {

// Equal jobs give equal text. `inputs` is a hash of the files that the job reads.
std::string JobJson(const JobKind& kind, const Settings& settings, const std::string& inputs);

// Bad data, a bad setting or a lack of memory gives {"error": ...}.
std::string RunJob(const std::string& job, JobContext& context);

// Throws std::runtime_error for an error, and for anything but a whole result of this job.
Metrics ReadResult(const std::string& result, const std::string& job);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_JOB_JSON_H_
