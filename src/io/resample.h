// Putting signals on one clock, each with its latest sample and never a later one.
#ifndef FARSTEP_IO_RESAMPLE_H_
#define FARSTEP_IO_RESAMPLE_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "farstep/data.h"
#include "io/messages.h"
#include "io/segments.h"
#include "io/table.h"

namespace farstep::internal {

// A table with its segments. Its first columns are the schema's `signals`.
struct Part {
  Table table;
  std::vector<TableSegment> segments;
  std::vector<std::size_t> signals;
};

// Whether signals take turns in the rows, leaving each other's cells blank.
bool IsSparse(const Part& part);

// Joins the timed parts of a log, at every `step` seconds or else at the samples of the slowest
// state column. Times at which a signal has no recent sample are left out, and so become gaps.
// With `known_rows`, later states and outputs are not looked at.
Part Resample(std::span<const Part> parts, const Schema& schema, std::optional<double> step,
              std::optional<std::size_t> known_rows, Notes& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_RESAMPLE_H_
