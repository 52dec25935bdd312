// Options from a TOML file.
#ifndef FARSTEP_JOBS_CONFIG_H_
#define FARSTEP_JOBS_CONFIG_H_

#include <string>

#include "farstep/options.h"

namespace farstep::internal {

// Keys at the top apply to every command that has them, and those in a table such as [fit] to that
// command alone. A key that no command has, or a bad value, throws std::invalid_argument.
Arguments ReadConfig(const std::string& path, Command command);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_CONFIG_H_
