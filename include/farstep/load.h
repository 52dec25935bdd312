// Reading logs from files, or from columns in memory. docs/data.md gives the rules.
#ifndef FARSTEP_LOAD_H_
#define FARSTEP_LOAD_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "farstep/data.h"
#include "farstep/reader.h"

namespace farstep {

struct LoadOptions {
  // Column names, array names or globs. Without `state`, obvious names are recognised.
  std::vector<std::string> state;
  std::vector<std::string> action;
  std::vector<std::string> output;
  std::vector<std::string> disturbance;  // Measured inputs. They follow the actions in the schema.
  // Empty looks for an obvious name, and "none" does not. "COLUMN:ms" gives the time's unit.
  std::string time;
  std::string episode;
  std::vector<std::string> angle;       // "COLUMN" in radians, or "COLUMN:deg".
  std::vector<std::string> quaternion;  // Four names, w first, for each quaternion.
  // Seconds between rows. Logs with a time column are resampled to it.
  std::optional<double> step;
  int threads = 0;  // For reading text; 0 is one for each core. The result is the same.
  Reader reader;    // For Parquet, ULog and ROS bags.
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

// A view of the caller's memory, which must outlive the call. Give `numbers` or `text`.
struct Column {
  std::string name;  // Name the columns of an array "obs[0]", "obs[1]", ..., and "obs" selects all.
  std::span<const double> numbers;    // NaN is a blank cell.
  std::size_t stride = 1;             // Row r is numbers[r * stride].
  std::span<const std::string> text;  // Episode labels or dates, read like the cells of a CSV file.
};

// What one file would hold: a table, or one topic of a log to be joined on time.
struct NamedColumns {
  std::string name;  // Stands for the file's name, in episode names and messages.
  std::vector<Column> columns;
};

// Load and LoadMatching for columns in memory. The tables keep their order.
[[nodiscard]] Dataset LoadColumns(const std::vector<NamedColumns>& tables,
                                  const LoadOptions& options);
[[nodiscard]] Dataset LoadColumnsMatching(const std::vector<NamedColumns>& tables,
                                          const Schema& schema, const LoadOptions& options = {},
                                          std::optional<std::size_t> known_rows = {});

}  // namespace farstep

#endif  // FARSTEP_LOAD_H_
