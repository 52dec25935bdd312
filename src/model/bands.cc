#include "model/bands.h"

#include <algorithm>
#include <limits>

namespace farstep::internal {

const BandTable* FindBands(const std::vector<BandTable>& tables, std::size_t past_rows) {
  const BandTable* found = nullptr;
  for (const BandTable& table : tables) {
    if (table.past_rows <= past_rows) found = &table;
  }
  return found;
}

void ApplyBands(const BandTable& table, std::span<const double> states, double* low, double* high) {
  const std::size_t known = std::min(states.size(), table.widths.size());
  for (std::size_t i = 0; i < known; ++i) {
    low[i] = states[i] - table.widths[i];
    high[i] = states[i] + table.widths[i];
  }
  for (double* edge : {low, high})
    std::fill(edge + known, edge + states.size(), std::numeric_limits<double>::quiet_NaN());
}

}  // namespace farstep::internal
