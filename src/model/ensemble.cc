#include "model/ensemble.h"

#include <algorithm>
#include <cmath>

namespace farstep::internal {

std::size_t Ensemble::history() const {
  std::size_t rows = 0;
  for (const Dynamics& member : members) rows = std::max(rows, member.form.history);
  return rows;
}

std::optional<std::size_t> Ensemble::FindOutside(std::span<const double> states,
                                                 std::span<const double> actions) const {
  // Fresh data from the same source passes the old extremes a little, and often.
  constexpr double kMargin = 0.1;
  const auto leaves = [&](std::span<const double> rows, std::size_t width, std::size_t column,
                          std::size_t k) {
    const double margin = kMargin * (highest[k] - lowest[k]) + 1e-12 * std::abs(highest[k]);
    const double low = lowest[k] - margin;
    const double high = highest[k] + margin;
    for (std::size_t i = column; i < rows.size(); i += width) {
      if (rows[i] < low || rows[i] > high) return true;
    }
    return false;
  };
  const std::size_t size = space().size();
  for (const StateSpace::Block& block : space().blocks()) {
    const std::size_t c = block.columns[0];
    const bool invariant =
        lowest[c] < highest[c] &&
        std::ranges::all_of(
            members, [&](auto& member) { return member.scaling.feature_gain[block.feature] == 0; });
    if (block.size() == 1 && !invariant && leaves(states, size, c, c)) return c;
  }
  for (std::size_t c = 0; c < schema.action.size(); ++c) {
    if (leaves(actions, schema.action.size(), c, size + c)) return size + c;
  }
  return {};
}

}  // namespace farstep::internal
