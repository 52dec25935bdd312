// Checks on the controller's options. They throw std::invalid_argument.
#ifndef FARSTEP_CONTROL_CHECKS_H_
#define FARSTEP_CONTROL_CHECKS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/data.h"

namespace farstep::internal {

// Returns `value`.
std::size_t CheckCount(std::string_view option, int value, int least, int most);
void CheckFinite(std::string_view option, std::string_view column, std::span<const double> values);

// The place in `columns` of the `name` that `option` gave.
std::size_t PlaceOf(const std::vector<std::string>& columns, std::string_view name,
                    std::string_view option);

[[nodiscard]] bool IsDisturbance(const Schema& schema, const std::string& name);

// The place among the system's columns of each of the model's.
struct ColumnMap {
  std::vector<std::size_t> states;
  std::vector<std::size_t> actions;
};
// The model needs the system's rate and all of its actions, and may have only some of its states.
[[nodiscard]] ColumnMap MatchSystem(const Schema& model, const Schema& system);

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_CHECKS_H_
