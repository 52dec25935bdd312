#include "base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <system_error>

namespace farstep::internal {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::string LastError() { return std::generic_category().message(errno); }

bool WriteAll(const File& file, std::string_view bytes) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string ReadFile(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw std::runtime_error(
        fmt::format("Cannot read \"{}\": {}. Check the path.", path.string(), LastError()));
  }
  return bytes;
}

void WriteFileAtomically(const fs::path& path, std::string_view bytes) {
  const auto failure = [&] {
    return std::runtime_error(
        fmt::format("Cannot write \"{}\": {}. Check that the folder exists, may be written to and "
                    "has space.",
                    path.string(), LastError()));
  };
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {
    if (!WriteAll(File(std::fopen(path.c_str(), "wbe")), bytes)) throw failure();
    return;
  }
  const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
  const fs::path draft =
      target.parent_path() / fmt::format(".farstep-{:08x}.tmp", std::random_device()());
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (const auto old = fs::status(target, ignored); file && fs::is_regular_file(old)) {
    fs::permissions(draft, old.permissions(), ignored);
  }
  if (!WriteAll(file, bytes) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    if (file) fs::remove(draft, ignored);
    errno = cause;
    throw failure();
  }
}

}  // namespace farstep::internal
