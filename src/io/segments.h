// The episodes that a log itself declares, by labels or flags, before any fault splits them.
#ifndef FARSTEP_IO_SEGMENTS_H_
#define FARSTEP_IO_SEGMENTS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "farstep/data.h"
#include "io/messages.h"
#include "io/table.h"

namespace farstep::internal {

struct TableSegment {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string label;  // Empty if the segment is the whole source.
  Episode::Ending ending = Episode::Ending::kUnknown;
};

// Where a table holds the columns that mark episodes.
struct Markers {
  std::optional<std::size_t> terminated;
  std::optional<std::size_t> timed_out;
  std::optional<std::size_t> done;
  std::optional<std::size_t> first;
  std::optional<std::size_t> next_state;  // The first of as many columns as the state has.
  std::size_t states = 0;
  bool split = true;  // Otherwise they only tell how each segment ended.
};

// Reorders the table if the rows of its episodes are interleaved.
std::vector<TableSegment> FindSegments(Table& table, const Markers& markers, Notes& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_SEGMENTS_H_
