// How options are spelled on a command line.
#ifndef FARSTEP_JOBS_SPELLING_H_
#define FARSTEP_JOBS_SPELLING_H_

#include <string>
#include <string_view>
#include <vector>

#include "farstep/options.h"

namespace farstep::internal {

// "time_limit" is "time-limit" as a flag, and either may name it.
std::string FlagName(std::string name);
std::string OptionName(std::string flag);

// The option that `name` may be a slip for, or nothing.
std::string NearestName(std::string_view name, const std::vector<Option>& options);

// The command for a POSIX shell that gives these arguments.
std::string CommandLine(const char* name, Command which, const Arguments& arguments);
std::string FitCommandLine(const Arguments& arguments);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_SPELLING_H_
