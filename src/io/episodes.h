// Cutting a table into episodes of evenly spaced, complete rows.
#ifndef FARSTEP_IO_EPISODES_H_
#define FARSTEP_IO_EPISODES_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "farstep/data.h"
#include "io/messages.h"
#include "io/segments.h"
#include "io/table.h"

namespace farstep::internal {

struct Cutting {
  const Schema* schema = nullptr;  // The table starts with its state, action and output columns.
  std::optional<std::size_t> known_rows;
  double interval = 0;  // The typical time between rows, or 0 to ignore time.
  std::optional<std::size_t> next_state;
  int threads = 0;
};

// Splits each segment at gaps and missing values or, with `known_rows`, refuses to. Episodes are
// named by their segment's label. The table's memory is released on the way.
std::vector<Episode> CutEpisodes(Table& table, std::span<const TableSegment> segments,
                                 const Cutting& cutting, Notes& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_EPISODES_H_
