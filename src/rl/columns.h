// Matching a policy's columns with a system's.
#ifndef FARSTEP_RL_COLUMNS_H_
#define FARSTEP_RL_COLUMNS_H_

#include <cstddef>
#include <vector>

#include "farstep/system.h"

namespace farstep::internal {

// For each of the policy's columns, its place among the system's.
struct ColumnMatch {
  std::vector<std::size_t> states;
  std::vector<std::size_t> actions;
};

// By name, or by position if no name is shared, as with a D4RL file and its environment. Throws
// std::invalid_argument for other columns or another rate.
[[nodiscard]] ColumnMatch MatchColumns(const Schema& policy, const SystemInfo& system);

}  // namespace farstep::internal

#endif  // FARSTEP_RL_COLUMNS_H_
