// Reading logs from files.
#ifndef FARSTEP_LOAD_H_
#define FARSTEP_LOAD_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "farstep/data.h"

namespace farstep {

struct LoadOptions {
  // Column names or globs.
  std::vector<std::string> state;
  std::vector<std::string> action;
  std::vector<std::string> output;
  std::string time;
  std::string episode;
  std::vector<std::string> angle;       // "COLUMN" in radians, or "COLUMN:deg".
  std::vector<std::string> quaternion;  // Four names, w first, for each quaternion.
  // Seconds between rows. Logs with a time column are resampled to it.
  std::optional<double> step;
};

// Reads files, folders and globs, in an order that depends on their names alone. Bad options
// throw std::invalid_argument and bad files std::runtime_error.
[[nodiscard]] Dataset Load(const std::vector<std::string>& paths, const LoadOptions& options);

// Reads the columns of a model's `schema` by name. `options` may name other time and episode
// columns, or ask for resampling. Another rate than the schema's is refused. With `known_rows`,
// state and output cells after that many rows of each episode are never read, and become NaN.
[[nodiscard]] Dataset LoadMatching(const std::vector<std::string>& paths, const Schema& schema,
                                   const LoadOptions& options = {},
                                   std::optional<std::size_t> known_rows = {});

}  // namespace farstep

#endif  // FARSTEP_LOAD_H_
