// Deciding what each part of the logs is for, and the defaults that depend on their lengths.
#ifndef FARSTEP_TRAIN_PARTITION_H_
#define FARSTEP_TRAIN_PARTITION_H_

#include <string>
#include <vector>

#include "data/split.h"
#include "farstep/fit.h"

namespace farstep::internal {

struct Partition {
  int horizon;
  std::size_t history;
  Segments pool;  // The folds' data.
  std::vector<Fold> folds;
  Segments calibration;
  Segments test;
  std::vector<std::string> notes;
};

// `test` holds the user's test logs, or is null. Nothing in them affects the other parts. Throws
// std::invalid_argument if the logs are too short.
[[nodiscard]] Partition MakePartition(const Dataset& data, const Dataset* test,
                                      const FitOptions& options);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_PARTITION_H_
