// From the paths that a user gives to sources.
#ifndef FARSTEP_IO_PATHS_H_
#define FARSTEP_IO_PATHS_H_

#include <string>
#include <vector>

#include "io/source.h"

namespace farstep::internal {

// Expands folders and globs, and opens each file once, in natural order, by its ending.
Sources OpenPaths(const std::vector<std::string>& paths);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_PATHS_H_
