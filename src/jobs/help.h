// The text of --help.
#ifndef FARSTEP_JOBS_HELP_H_
#define FARSTEP_JOBS_HELP_H_

#include <string>

#include "jobs/commands.h"

namespace farstep::internal {

std::string Usage(const CommandEntry& entry);
std::string CommandHelp(const CommandEntry& entry);
std::string ProgramHelp();

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_HELP_H_
