// Sweeps that a TOML file describes. docs/studies.md gives the format.
#ifndef FARSTEP_STUDY_H_
#define FARSTEP_STUDY_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "farstep/fit.h"

namespace farstep {

struct Extensions;
namespace internal {
class JobContext;
}  // namespace internal

struct StudyOptions {
  // Gets report.html, results/ and jobs/. Jobs that are found there are not run again.
  std::string out = "farstep-study";
  // "NAME=VALUE" replaces a setting, or the values of an axis of the grid.
  std::vector<std::string> set;
  std::string logs;  // The folder that "{logs}" stands for in a study's paths.
  bool quick = false;
  bool tiny = false;  // So small that it shows only that the study runs.

  int threads = 0;        // 0 uses every core. The results do not depend on it.
  std::string scheduler;  // The address of a Dask scheduler, to run the jobs there.
  // Runs only the jobs whose place in the study is `shard`, modulo `shards`.
  std::size_t shard = 0;
  std::size_t shards = 1;
  bool report_only = false;  // Runs nothing, and reports the jobs that are done.
  bool print = false;        // For the command line: shows a built-in study's file.

  // Called on the calling thread, several times a second. Returning false ends the study early,
  // with a report of the jobs that are done.
  std::function<bool(const Progress&)> progress;
};

struct ResultTable {
  std::string title;
  std::vector<std::vector<std::string>> cells;  // The first row is the header.
};

// What one TOML file gave. A study that includes others has several.
struct StudyPart {
  std::string name;
  std::string title;
  std::string csv;  // The path of its tidy results.
  std::vector<ResultTable> tables;
};

struct StudyResult {
  std::size_t jobs = 0;    // Distinct ones.
  std::size_t reused = 0;  // Found in the folder.
  std::size_t ran = 0;
  std::vector<std::string> failures;  // One for each job that failed. A later run tries it again.
  std::vector<std::string> notes;
  bool interrupted = false;
  // Both are empty after a shard that leaves jobs to the others.
  std::string report;  // Its path.
  std::vector<StudyPart> parts;
};

// `study` is a built-in name, or a path that ends in ".toml". A mistake in it or in the options
// throws std::invalid_argument before any job runs. Extensions are called on the calling thread.
StudyResult Study(const std::string& study, const StudyOptions& options = {});
StudyResult Study(const std::string& study, const StudyOptions& options,
                  const Extensions& extensions);

[[nodiscard]] std::string StudyText(const StudyResult& result);
[[nodiscard]] std::string StudyJson(const StudyResult& result);

struct BuiltInStudy {
  std::string name;
  std::string title;
  std::string toml;
};

[[nodiscard]] std::vector<BuiltInStudy> BuiltInStudies();

// Runs jobs for a scheduler, from any thread. It keeps recent data sets for the next jobs.
class StudyWorker {
 public:
  explicit StudyWorker(const Extensions& extensions);

  // From a job's JSON to its result's, which is {"error": ...} if it failed.
  [[nodiscard]] std::string Run(const std::string& job) const;

 private:
  std::shared_ptr<internal::JobContext> context_;
};

// Has StudyWorkers run `jobs`, and calls `deliver` with each result as it comes. It calls `proceed`
// several times a second, and gives up the rest once that is false. The Python package has one.
using Scheduler = std::function<void(
    const std::string& address, const std::vector<std::string>& jobs,
    const std::function<void(std::size_t job, const std::string& result)>& deliver,
    const std::function<bool()>& proceed)>;

}  // namespace farstep

#endif  // FARSTEP_STUDY_H_
