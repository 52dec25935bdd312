#include "model/ensemble.h"

#include <algorithm>
#include <cmath>

namespace farstep::internal {

std::size_t Ensemble::history() const {
  std::size_t rows = 0;
  for (const Dynamics& member : members) rows = std::max(rows, member.form.history);
  return rows;
}

std::optional<Ensemble::Range> Ensemble::FamiliarRange(std::size_t index) const {
  if (index < space().size()) {
    const auto block = std::ranges::lower_bound(space().blocks(), index, {},
                                                [](const auto& each) { return each.columns[0]; });
    if (block == space().blocks().end() || block->columns[0] != index || block->size() > 1)
      return {};
    const auto ignores = [&](const Dynamics& member) {
      return member.scaling.feature_gain[block->feature] == 0;
    };
    if (lowest[index] < highest[index] && std::ranges::all_of(members, ignores)) return {};
  }
  // Fresh data from the same source passes the old extremes a little, and often.
  constexpr double kMargin = 0.1;
  const double margin =
      kMargin * (highest[index] - lowest[index]) + 1e-12 * std::abs(highest[index]);
  return Range{lowest[index] - margin, highest[index] + margin};
}

std::optional<std::size_t> Ensemble::FindOutside(std::span<const double> states,
                                                 std::span<const double> actions) const {
  const std::size_t size = space().size();
  for (std::size_t k = 0; k < lowest.size(); ++k) {
    const std::optional<Range> range = FamiliarRange(k);
    const std::span<const double> rows = k < size ? states : actions;
    const std::size_t width = k < size ? size : schema.action.size();
    for (std::size_t i = k < size ? k : k - size; range && i < rows.size(); i += width) {
      if (rows[i] < range->low || rows[i] > range->high) return k;
    }
  }
  return {};
}

}  // namespace farstep::internal
