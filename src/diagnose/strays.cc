#include "diagnose/strays.h"

#include <utility>

#include "data/state_space.h"

namespace farstep::internal {

std::vector<std::size_t> RangedColumns(const Schema& schema) {
  const StateSpace space(schema);
  std::vector<std::size_t> columns;
  for (const StateSpace::Block& block : space.blocks()) {
    if (block.real()) columns.push_back(block.columns[0]);
  }
  for (std::size_t c = 0; c < schema.action.size(); ++c) columns.push_back(space.size() + c);
  return columns;
}

Strays::Strays(const Schema& schema, std::vector<std::size_t> watched)
    : names_(schema.state),
      watched_(std::move(watched)),
      counts_(schema.state.size() + schema.action.size()) {
  names_.insert(names_.end(), schema.action.begin(), schema.action.end());
}

void Strays::Add(std::span<const double> row, std::span<const double> lowest,
                 std::span<const double> highest) {
  bool outside = false;
  for (const std::size_t c : watched_) {
    if (row[c] >= lowest[c] && row[c] <= highest[c]) continue;
    ++counts_[c];
    outside = true;
  }
  ++rows_;
  if (outside) ++strays_;
}

std::vector<std::size_t> Strays::Columns() const {
  std::vector<std::size_t> columns = watched_;
  std::erase_if(columns, [&](std::size_t c) { return counts_[c] == 0; });
  std::ranges::stable_sort(columns, std::greater(), [&](std::size_t c) { return counts_[c]; });
  return columns;
}

std::vector<std::string> Strays::Names() const {
  std::vector<std::string> names;
  for (const std::size_t c : Columns()) names.push_back(names_[c]);
  return names;
}

}  // namespace farstep::internal
