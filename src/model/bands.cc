#include "model/bands.h"

#include <limits>

namespace farstep::internal {

const BandTable* FindBands(const std::vector<BandTable>& tables, std::size_t past_rows) {
  const BandTable* found = nullptr;
  for (const BandTable& table : tables) {
    if (table.past_rows <= past_rows) found = &table;
  }
  return found;
}

void ApplyBands(const BandTable& table, std::size_t step, std::span<const double> state,
                double* low, double* high) {
  for (std::size_t c = 0; c < state.size(); ++c) {
    const double width = step < table.steps ? table.widths[step * state.size() + c]
                                            : std::numeric_limits<double>::quiet_NaN();
    low[c] = state[c] - width;
    high[c] = state[c] + width;
  }
}

}  // namespace farstep::internal
