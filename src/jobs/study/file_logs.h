// A job's episodes, from the user's files.
#ifndef FARSTEP_JOBS_STUDY_FILE_LOGS_H_
#define FARSTEP_JOBS_STUDY_FILE_LOGS_H_

#include "jobs/study/log_origin.h"

namespace farstep::internal {

// Whole logs go to one role, unless there are too few and `steps` cuts them into pieces.
Dataset FromFiles(const LogOrigin& origin, Role role, JobContext& context);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_FILE_LOGS_H_
