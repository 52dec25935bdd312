#include "farstep/study.h"

#include <atomic>
#include <chrono>
#include <filesystem>

#include "jobs/outputs.h"
#include "jobs/study/context.h"
#include "jobs/study/job_json.h"
#include "jobs/study/job_list.h"
#include "jobs/study/results.h"

namespace farstep {
namespace internal {
namespace {

namespace fs = std::filesystem;

void CheckStudyOptions(const StudyOptions& options, const Extensions& extensions) {
  if (options.shards == 0 || options.shard > options.shards) {
    throw std::invalid_argument(
        fmt::format("shard is {}/{}. Give I/N with I from 1 to N, or from 0 to N - 1.",
                    options.shard, options.shards));
  }
  if (!options.scheduler.empty() && !extensions.scheduler) {
    throw std::runtime_error(
        "A Dask scheduler needs the Python package. Run: pip install 'farstep[dask]', and use its "
        "farstep command.");
  }
  const fs::path out = options.out;
  CheckWritable(out / "report.html");
  CheckWritable(out / "jobs" / "job.json");
  if ((fs::exists(out / "report.html") || fs::exists(out / "results")) &&
      !fs::exists(out / "jobs")) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" holds a report.html or results that no study wrote. Choose another folder as out.",
        options.out));
  }
}

void CheckJobs(const std::vector<Job*>& jobs, JobContext& context) {
  for (const Job* job : jobs) {
    try {
      job->kind->check(job->cells.front()->settings, context);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}: {}", job->description, error.what()));
    }
  }
}

// Returns false if it was interrupted.
bool RunJobs(const std::vector<Job*>& jobs, const StudyOptions& options, JobContext& context) {
  const auto began = std::chrono::steady_clock::now();
  std::atomic<std::size_t> finished = 0;
  bool going = true;
  const auto proceed = [&] {
    const std::size_t count = finished;
    Progress progress;
    progress.stage = fmt::format("{} of {} jobs", count, jobs.size());
    progress.fraction = static_cast<double>(count) / jobs.size();
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
    if (progress.fraction > 0.02)
      progress.seconds_left = spent.count() * (1 / progress.fraction - 1);
    return going = going && (!options.progress || options.progress(progress));
  };
  const auto deliver = [&](std::size_t k, const std::string& result) {
    jobs.at(k)->Deliver(result);
    ++finished;
  };
  if (options.scheduler.empty()) {
    const auto run = [&](std::size_t k) {
      const std::string result = RunJob(jobs[k]->json, context);
      if (!context.monitor().stopped()) deliver(k, result);
    };
    context.RunTasks(jobs.size(), options.threads, run, proceed);
  } else {
    std::vector<std::string> texts;
    texts.reserve(jobs.size());
    for (const Job* job : jobs) texts.push_back(job->json);
    context.extensions().scheduler(options.scheduler, texts, deliver, proceed);
  }
  return going;
}

}  // namespace
}  // namespace internal

StudyResult Study(const std::string& study, const StudyOptions& options) {
  return Study(study, options, {});
}

StudyResult Study(const std::string& study, const StudyOptions& options,
                  const Extensions& extensions) {
  using internal::Job;
  internal::CheckStudyOptions(options, extensions);
  internal::StudyPlan plan = internal::ReadStudy(study, options);
  const std::filesystem::path folder = std::filesystem::path(options.out) / "jobs";
  std::vector<Job> jobs = internal::ListJobs(plan, folder);

  std::vector<Job*> pending;
  for (std::size_t k = 0; k < jobs.size(); ++k) {
    const bool own = k % options.shards == options.shard % options.shards;
    if (!jobs[k].Restore() && own && !options.report_only) pending.push_back(&jobs[k]);
  }
  internal::JobContext context(extensions);
  internal::CheckJobs(pending, context);
  internal::CreateFolder(folder);

  StudyResult result;
  result.jobs = jobs.size();
  result.interrupted = !pending.empty() && !internal::RunJobs(pending, options, context);
  result.ran = std::ranges::count(pending, true, &Job::done);
  std::size_t done = 0;
  for (Job& job : jobs) {
    if (!job.failure.empty()) result.failures.push_back(job.failure);
    // Another shard may have done it meanwhile.
    if (!job.done && !job.Restore()) continue;
    ++done;
    for (internal::Cell* cell : job.cells) cell->metrics = &job.metrics;
  }
  result.reused = done - result.ran;
  for (const internal::Experiment& experiment : plan.experiments) {
    for (const std::string& note : experiment.notes)
      result.notes.push_back(experiment.name + ": " + note);
  }
  // A shard's partial report could replace the whole one that another has just written.
  if (options.shards == 1 || options.report_only || done == jobs.size()) {
    internal::WriteResults(plan, options, result);
  }
  return result;
}

}  // namespace farstep
