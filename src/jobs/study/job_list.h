// The distinct jobs of a study, and the folder that keeps their results.
#ifndef FARSTEP_JOBS_STUDY_JOB_LIST_H_
#define FARSTEP_JOBS_STUDY_JOB_LIST_H_

#include <filesystem>
#include <string>
#include <vector>

#include "jobs/study/experiment.h"

namespace farstep::internal {

struct Job {
  // Takes the result from the job's file, if that holds a sound one.
  bool Restore();
  // Stores a result and takes it, or else records the failure. Throws if it cannot be written.
  void Deliver(const std::string& result);

  const JobKind* kind = nullptr;
  std::string description;  // Of its first cell.
  std::string json;
  std::filesystem::path file;  // Named by a hash of `json`.
  std::vector<Cell*> cells;
  bool done = false;
  Metrics metrics;
  std::string failure;
};

// All jobs of the first seed come first, so that a study that is cut short is whole for that seed.
std::vector<Job> ListJobs(StudyPlan& plan, const std::filesystem::path& folder);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_JOB_LIST_H_
