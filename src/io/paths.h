// From the paths that a user gives to sources.
#ifndef FARSTEP_IO_PATHS_H_
#define FARSTEP_IO_PATHS_H_

#include <string>
#include <vector>

#include "farstep/reader.h"
#include "io/source.h"

namespace farstep::internal {

// Expands folders and globs, and gives each file once, in natural order.
std::vector<std::string> FindFiles(const std::vector<std::string>& paths);

// Opens those files, each by its ending.
Sources OpenPaths(const std::vector<std::string>& paths, const Reader& reader);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_PATHS_H_
