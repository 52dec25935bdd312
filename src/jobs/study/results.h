// Writing what a study found.
#ifndef FARSTEP_JOBS_STUDY_RESULTS_H_
#define FARSTEP_JOBS_STUDY_RESULTS_H_

#include "jobs/study/experiment.h"

namespace farstep::internal {

// Writes results/NAME.csv for each experiment and report.html, and lists them in `result`.
void WriteResults(const StudyPlan& plan, const StudyOptions& options, StudyResult& result);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_RESULTS_H_
