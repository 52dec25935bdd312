// What the commands' tables of options are made of.
#ifndef FARSTEP_JOBS_OPTION_TABLE_H_
#define FARSTEP_JOBS_OPTION_TABLE_H_

#include <vector>

#include "farstep/options.h"
#include "jobs/values.h"

namespace farstep::internal {

using Table = std::vector<Option>;

// Sets the field at the end of a path of members, such as &Options::fit, &FitOptions::seed.
template <class... Members>
decltype(Option::set) Set(Members... path) {
  return [=](Options& options, const Values& values) { Assign(values, (options.*....*path)); };
}

// Appends `options` under a heading of the help.
void Add(Table& table, const char* group, Table options);

// Options that several commands take. The seed and the threads are kept in Options::fit.
Option Seed();
Option Threads();
Option Json();
Option Quiet();
Option Data();
Option Out(const char* placeholder, const char* help);

// The parameters, noise and sampling rate of a system, into Options::system.
Table SystemTable();

Table SimulateTable();
Table StudyTable();
Table ControlTable();
Table TrainPolicyTable();

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_OPTION_TABLE_H_
