// The two halves of a job of the kind "fit", which other kinds build on.
#ifndef FARSTEP_JOBS_STUDY_FIT_JOB_H_
#define FARSTEP_JOBS_STUDY_FIT_JOB_H_

#include "farstep/model.h"
#include "jobs/study/kind.h"

namespace farstep::internal {

Model TrainJobModel(const Settings& settings, JobContext& context);
Metrics ScoreJobModel(const Model& model, const Settings& settings, JobContext& context);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_FIT_JOB_H_
