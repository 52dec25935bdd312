#include "jobs/option_table.h"

namespace farstep::internal {
namespace {

void SetShard(Options& options, const Values& values) {
  std::string text;
  Assign(values, text);
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos || !ReadNumber(text.substr(0, slash), options.study.shard) ||
      !ReadNumber(text.substr(slash + 1), options.study.shards)) {
    throw std::invalid_argument("I/N, such as 3/8");
  }
}

Option Forwarded(Option option, const decltype(Option::set)& also) {
  option.set = [first = option.set, also](Options& options, const Values& values) {
    first(options, values);
    also(options, values);
  };
  return option;
}

}  // namespace

Table StudyTable() {
  using enum Option::Form;
  constexpr auto kStudy = &Options::study;
  Table table;
  Add(table, "Files",
      {Forwarded(Out("DIR", "Gets report.html, results/ and jobs/ (default: farstep-study)"),
                 Set(kStudy, &StudyOptions::out)),
       {"logs", "DIR", kOne, Set(kStudy, &StudyOptions::logs),
        "The folder that {logs} stands for in the study's paths"},
       {"print", "", kSwitch, Set(kStudy, &StudyOptions::print),
        "Print a built-in study's file, to edit"}});
  Add(table, "What to run",
      {{"set", "NAME=VALUE...", kPaths, Set(kStudy, &StudyOptions::set),
        "Replace a setting, or the values of an axis: seed=0,1 hidden=64,64"},
       {"quick", "", kSwitch, Set(kStudy, &StudyOptions::quick),
        "One seed, with the study's [quick] settings"},
       {"tiny", "", kSwitch, Set(kStudy, &StudyOptions::tiny),
        "So small that it shows only that the study runs"},
       {"report_only", "", kSwitch, Set(kStudy, &StudyOptions::report_only),
        "Run nothing, and report the jobs that are done"}});
  Add(table, "Running",
      {Forwarded(Threads(), Set(kStudy, &StudyOptions::threads)),
       {"scheduler", "ADDRESS", kOne, Set(kStudy, &StudyOptions::scheduler),
        "Run the jobs on this Dask cluster"},
       {"shard", "I/N", kOne, SetShard, "Run one of N shares of the jobs, as in a Slurm array"},
       Json(),
       Quiet()});
  return table;
}

}  // namespace farstep::internal
