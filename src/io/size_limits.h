// The limits that docs/data.md states. Each is checked before the memory is taken.
#ifndef FARSTEP_IO_SIZE_LIMITS_H_
#define FARSTEP_IO_SIZE_LIMITS_H_

#include <cstddef>
#include <string_view>

#include "io/messages.h"

namespace farstep::internal {

constexpr std::size_t kMostColumns = 100'000;
constexpr std::size_t kMostValues = std::size_t{1} << 31;
constexpr std::size_t kLongestLineBytes = std::size_t{16} << 20;
constexpr std::size_t kMostExpansion = 500;
constexpr std::size_t kFreeExpansionBytes = std::size_t{256} << 20;

inline void CheckColumnCount(std::string_view file, std::size_t columns) {
  if (columns <= kMostColumns) return;
  Refuse(
      "\"{}\" has {} columns or more, and the limit is {}. Save the signals that you need, one "
      "to a column, with time running down the rows.",
      file, columns, kMostColumns);
}

inline void CheckValueCount(std::string_view file, std::size_t rows, std::size_t width) {
  if (width == 0 || rows <= kMostValues / width) return;
  Refuse(
      "\"{}\" needs {} rows of {} values, and the limit is {} values (16 GiB) for a file. "
      "Select fewer columns, or split the file.",
      file, rows, width, kMostValues);
}

inline void CheckExpansion(std::string_view file, std::size_t stored, std::size_t expanded) {
  if (expanded <= kFreeExpansionBytes || expanded / kMostExpansion <= stored) return;
  Refuse(
      "\"{}\" expands from {} to {} bytes, and beyond 256 MiB the limit is {} times. If it is a "
      "real log, save it without compression.",
      file, stored, expanded, kMostExpansion);
}

}  // namespace farstep::internal

#endif  // FARSTEP_IO_SIZE_LIMITS_H_
