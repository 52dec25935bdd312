// Reading the topics of one log, with their times in seconds.
#ifndef FARSTEP_IO_READ_LOG_H_
#define FARSTEP_IO_READ_LOG_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "farstep/load.h"
#include "io/resample.h"
#include "io/topics.h"

namespace farstep::internal {

struct Reading {
  const Schema* schema = nullptr;  // With a step only if a model demands that rate.
  const LoadOptions* options = nullptr;
  std::optional<std::size_t> known_rows;
  bool matching = false;  // The schema was given, and not chosen from these logs.
};

struct ReadLog {
  std::vector<Part> parts;
  std::optional<std::size_t> next_state;  // Where the only part holds the state after each row.
};

ReadLog ReadTopics(const Log& log, const Reading& reading, Notes& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_READ_LOG_H_
