// Checks on a data set as it enters the library. They throw std::invalid_argument.
#ifndef FARSTEP_DATA_CHECKS_H_
#define FARSTEP_DATA_CHECKS_H_

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "farstep/data.h"

namespace farstep::internal {

// Distinct names, arrays of the right size, and finite values wherever they are used. Only the
// first `known_rows` of each episode need states.
void CheckDataset(const Dataset& data,
                  std::size_t known_rows = std::numeric_limits<std::size_t>::max(),
                  bool outputs = true);

// Returns `data` with the columns of `schema`, which `copy` holds if they had to be rearranged.
// Another rate is refused.
const Dataset& MatchSchema(const Dataset& data, const Schema& schema, std::optional<Dataset>& copy);

// "a", "b", "c" and 4 more.
[[nodiscard]] std::string ListNames(const std::vector<std::string>& names);

}  // namespace farstep::internal

#endif  // FARSTEP_DATA_CHECKS_H_
