// Telling which files make up one log.
#ifndef FARSTEP_IO_TOPICS_H_
#define FARSTEP_IO_TOPICS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "io/source.h"

namespace farstep::internal {

// A source, and the signals that it supplies.
struct Topic {
  const Source* source = nullptr;
  std::vector<std::size_t> signals;  // Places in the list of names.
  std::vector<std::size_t> columns;  // The source's column for each.
};

// The first topic holds the first signal.
using Log = std::vector<Topic>;

// If any source has all the `names`, and no file holds topics, each source is a log. Otherwise each
// source that has the first is joined by the sources of the rest whose paths are most like its own.
std::vector<Log> GroupTopics(const Sources& sources, const std::vector<std::string>& names);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_TOPICS_H_
