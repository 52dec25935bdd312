// Checks made on a command's output before it starts work.
#ifndef FARSTEP_JOBS_OUTPUTS_H_
#define FARSTEP_JOBS_OUTPUTS_H_

#include <filesystem>
#include <string>

#include "jobs/commands.h"

namespace farstep::internal {

// Both throw std::runtime_error. The first leaves nothing behind.
void CheckWritable(const std::filesystem::path& file);
void CreateFolder(const std::filesystem::path& folder);

// Throws unless `file` can be written and is none of the files that `call` reads.
void CheckOutputFile(const std::filesystem::path& file, const Invocation& call);

// Writes atomically, creating the folder if need be.
void WriteOutputFile(const std::filesystem::path& file, const std::string& bytes);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_OUTPUTS_H_
