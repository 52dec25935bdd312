// Whole-file reads and atomic writes.
#ifndef FARSTEP_BASE_FILES_H_
#define FARSTEP_BASE_FILES_H_

#include <filesystem>
#include <string>
#include <string_view>

namespace farstep::internal {

// Both throw std::runtime_error, naming the file and the cause.
std::string ReadFile(const std::filesystem::path& path);

// Leaves either the old file or the whole new one, even after a crash or on a full disk. A link is
// followed, and a device or pipe is written directly.
void WriteFileAtomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace farstep::internal

#endif  // FARSTEP_BASE_FILES_H_
