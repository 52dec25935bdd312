// What the fuzzers share: any input gives a sound data set or a refusal.
#ifndef FARSTEP_FUZZ_HARNESS_H_
#define FARSTEP_FUZZ_HARNESS_H_

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "farstep/load.h"
#include "io/invariants.h"

namespace farstep {

template <class Loading>
void ExpectSoundOrRefused(const Loading& load, std::optional<std::size_t> known_rows = {}) {
  try {
    if (!IsSound(load(), known_rows)) std::abort();
  } catch (const std::runtime_error&) {     // NOLINT(bugprone-empty-catch): a refusal is right.
  } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch)
  }
}

// Loads the bytes as a file: by obvious names, whole, resampled, and for a forecast.
inline void LoadAsFile(std::span<const std::uint8_t> bytes, const std::string& name) {
  const auto folder =
      std::filesystem::temp_directory_path() / ("farstep-fuzz-" + std::to_string(getpid()));
  std::filesystem::create_directories(folder);
  const std::string path = folder / name;
  std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
  ExpectSoundOrRefused([&] { return Load({path}, {}); });
  ExpectSoundOrRefused([&] { return Load({path}, {.state = {"*"}}); });
  ExpectSoundOrRefused(
      [&] { return Load({path}, {.state = {"x"}, .action = {"u"}, .step = 0.2}); });
  ExpectSoundOrRefused(
      [&] { return LoadMatching({path}, {.state = {"x"}, .action = {"u"}}, {}, 2); }, 2);
  std::filesystem::remove_all(folder);
}

}  // namespace farstep

#endif  // FARSTEP_FUZZ_HARNESS_H_
