#include "jobs/study/job_list.h"

#include <cstdint>
#include <fstream>

#include "base/files.h"
#include "base/random.h"
#include "io/paths.h"
#include "jobs/study/job_json.h"

namespace farstep::internal {
namespace {

// FNV-1a. A stored result holds its whole job, so a collision costs only a second run.
class Hash {
 public:
  Hash& Add(std::string_view bytes) {
    for (const unsigned char byte : bytes) state_ = (state_ ^ byte) * 0x100000001b3;
    return *this;
  }
  [[nodiscard]] std::string Text() const { return fmt::format("{:016x}", Random::Mix(state_)); }

 private:
  std::uint64_t state_ = 0xcbf29ce484222325;
};

std::string HashFiles(const Values& paths) {
  Hash hash;
  std::string block(1 << 20, '\0');
  for (const std::string& path : FindFiles(paths)) {
    hash.Add(path);
    std::ifstream file(path, std::ios::binary);
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
      hash.Add(std::string_view(block).substr(0, file.gcount()));
    }
  }
  return hash.Text();
}

}  // namespace

bool Job::Restore() {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return false;
  try {
    metrics = ReadResult(ReadFile(file), json);
  } catch (const std::runtime_error&) {
    return false;
  }
  return done = true;
}

void Job::Deliver(const std::string& result) {
  try {
    metrics = ReadResult(result, json);
  } catch (const std::runtime_error& error) {
    failure = fmt::format("{}: {}", description, error.what());
    return;
  }
  WriteFileAtomically(file, result);
  done = true;
}

std::vector<Job> ListJobs(StudyPlan& plan, const std::filesystem::path& folder) {
  std::map<Values, std::string> file_hashes;
  std::map<std::string, std::size_t> places;
  std::vector<Job> jobs;
  std::vector<Values> seeds;
  for (Experiment& experiment : plan.experiments) {
    for (Cell& cell : experiment.cells) {
      std::string inputs;
      for (const auto& [key, paths] : Only(cell.settings, experiment.kind->files)) {
        if (paths == Values{"none"}) continue;
        if (!file_hashes.contains(paths)) file_hashes[paths] = HashFiles(paths);
        inputs += file_hashes[paths];
      }
      const Values& seed = cell.settings.try_emplace("seed", Values{"0"}).first->second;
      if (!Contains(seeds, seed)) seeds.push_back(seed);
      const std::string json = JobJson(*experiment.kind, cell.settings, inputs);
      const auto [place, added] = places.try_emplace(json, jobs.size());
      if (added) {
        Job& job = jobs.emplace_back();
        job.kind = experiment.kind;
        const std::string labels = LabelsText(cell.labels, experiment.axes);
        job.description = experiment.name + (labels.empty() ? "" : " (" + labels + ")");
        job.json = json;
        job.file = folder / (Hash().Add(json).Text() + ".json");
      }
      jobs[place->second].cells.push_back(&cell);
    }
  }
  std::ranges::stable_sort(jobs, {}, [&](const Job& job) {
    return std::ranges::find(seeds, job.cells.front()->settings.at("seed")) - seeds.begin();
  });
  return jobs;
}

}  // namespace farstep::internal
