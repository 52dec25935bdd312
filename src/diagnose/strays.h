// Counting rows that lie outside a range. Columns are numbered through the states and then the
// actions.
#ifndef FARSTEP_DIAGNOSE_STRAYS_H_
#define FARSTEP_DIAGNOSE_STRAYS_H_

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "data/windows.h"

namespace farstep::internal {

// Calls visit(values) for each row that has an action.
template <class Visit>
void ForRows(const Schema& schema, const Segments& logs, const Visit& visit) {
  const std::size_t states = schema.state.size();
  const std::size_t actions = schema.action.size();
  std::vector<double> values(states + actions);
  for (const Segment& log : logs) {
    const double* state = log.states(0);
    const double* action = log.actions(0);
    for (std::size_t row = 0; row + 1 < log.rows; ++row) {
      std::copy_n(action + row * actions, actions,
                  std::copy_n(state + row * states, states, values.begin()));
      visit(std::span<const double>(values));
    }
  }
}

// The real states and the actions. An angle has no range to leave.
[[nodiscard]] std::vector<std::size_t> RangedColumns(const Schema& schema);

class Strays {
 public:
  Strays(const Schema& schema, std::vector<std::size_t> watched);

  void Add(std::span<const double> row, std::span<const double> lowest,
           std::span<const double> highest);
  [[nodiscard]] double share() const { return strays_ / std::max(rows_, 1.0); }
  // Those that were outside, the most often first.
  [[nodiscard]] std::vector<std::size_t> Columns() const;
  [[nodiscard]] std::vector<std::string> Names() const;

 private:
  std::vector<std::string> names_;
  std::vector<std::size_t> watched_;
  std::vector<std::size_t> counts_;
  double rows_ = 0;
  double strays_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_STRAYS_H_
