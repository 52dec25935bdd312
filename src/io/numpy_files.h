// NPZ archives, and folders with one array to a file.
#ifndef FARSTEP_IO_NUMPY_FILES_H_
#define FARSTEP_IO_NUMPY_FILES_H_

#include <string>
#include <vector>

#include "io/source.h"

namespace farstep::internal {

Sources OpenNpz(const std::string& path);

// Files that share a folder and a number, such as x_07.npy and u_07.npy, are the arrays "x" and "u"
// of one log.
Sources OpenNpyFiles(const std::vector<std::string>& paths);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_NUMPY_FILES_H_
