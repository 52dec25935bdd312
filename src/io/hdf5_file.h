// HDF5 files, with groups such as "episode_3" or "data/demo_3" as episodes.
#ifndef FARSTEP_IO_HDF5_FILE_H_
#define FARSTEP_IO_HDF5_FILE_H_

#include <mutex>
#include <string>

#include "io/source.h"

namespace farstep::internal {

Sources OpenHdf5(const std::string& path);

// Neither HDF5 nor matio, which calls it, may be used by two threads at once.
std::unique_lock<std::mutex> LockHdf5();

}  // namespace farstep::internal

#endif  // FARSTEP_IO_HDF5_FILE_H_
