// The kinds of job. A new one is a file with a JobKind, and a line in kind.cc.
#ifndef FARSTEP_JOBS_STUDY_KIND_H_
#define FARSTEP_JOBS_STUDY_KIND_H_

#include <string>
#include <vector>

#include "jobs/study/settings.h"

namespace farstep::internal {

class JobContext;

// A curve, or without `x` a single number.
struct Metric {
  std::string name;
  std::vector<double> y;
  std::vector<double> x;
  std::string channel;  // The state that it is about, or empty.
};
using Metrics = std::vector<Metric>;

// A curve against first, first + 1, ...
Metric Curve(std::string name, std::vector<double> y, double first, std::string channel = {});

// A running job's settings also hold a hash of its files. Put it in the key of anything shared that
// was read from them, since a worker may outlive a change to them.
inline constexpr const char* kInputsKey = "inputs";

struct JobKind {
  std::string name;
  Values settings;  // The names of all that it takes.
  Values files;     // Those that are paths. A job runs again if their contents change.
  Values metrics;   // The names of all that it may give.
  // Removes the settings that make no difference, so that equal jobs are seen to be equal. With
  // `tiny`, also cuts the work to a few milliseconds.
  void (*simplify)(Settings& settings, bool tiny);
  // Throws std::invalid_argument for whatever can be seen to be wrong before any job runs.
  void (*check)(const Settings& settings, JobContext& context);
  // The result may depend on the settings and the files alone.
  Metrics (*run)(const Settings& settings, JobContext& context);
};

// An unknown name throws std::invalid_argument.
const JobKind& FindKind(const std::string& name);

JobKind FitKind();
JobKind DataKind();
JobKind EstimatorKind();
JobKind PolicyKind();

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_KIND_H_
