#include "data/repeats.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "data/statistics.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostComparedRows = 200;
// Shorter logs can look alike by chance.
constexpr std::size_t kLeastRows = 100;
// With more distinct logs than this, there is too much to learn by heart.
constexpr std::size_t kMostGroups = 64;
// The squared distance between two repeats, as a share of what unrelated logs would have.
constexpr double kRepeatDistance = 0.3;
// Actions carry the feedback's answer to noise, which no repeat shares.
constexpr double kActionDistance = 0.75;

// Whether some columns of two logs differ by at most `share` of what unrelated logs' would.
template <class Subtract>
bool Alike(const Segment& a, const Segment& b, std::size_t rows,
           const std::vector<Moments>& columns, const Subtract& subtract, double share) {
  const std::size_t n = columns.size();
  std::vector<Moments> within(2 * n);
  std::vector<Moments> between(n);
  std::vector<double> difference(n);
  const auto add = [&](const Segment& to, std::size_t row, const Segment& from,
                       std::size_t from_row, Moments* moments) {
    subtract(to, row, from, from_row, difference.data());
    for (std::size_t c = 0; c < n; ++c) moments[c].Add(difference[c]);
  };
  for (std::size_t row = 0; row < rows; row += 1 + rows / kMostComparedRows) {
    add(a, row, b, row, between.data());
    add(a, row, a, 0, within.data());
    add(b, row, b, 0, within.data() + n);
  }
  double distance = 0;
  double unrelated = 0;
  for (std::size_t c = 0; c < n; ++c) {
    if (columns[c].deviation() == 0) continue;
    distance += between[c].variance() / columns[c].variance();
    unrelated += (within[c].variance() + within[n + c].variance()) / columns[c].variance();
  }
  return distance < share * unrelated || n == 0;
}

bool Repeats(const StateSpace& space, const Statistics& statistics, const Segment& a,
             const Segment& b) {
  const std::size_t rows = std::min(a.rows, b.rows);
  if (rows < kLeastRows || 2 * rows < std::max(a.rows, b.rows)) return false;
  const auto states = [&](const Segment& to, std::size_t row, const Segment& from,
                          std::size_t from_row, double* difference) {
    space.Difference(to.states(row), from.states(from_row), difference, 1);
  };
  const auto actions = [&](const Segment& to, std::size_t row, const Segment& from,
                           std::size_t from_row, double* difference) {
    std::transform(to.actions(row), to.actions(row + 1), from.actions(from_row), difference,
                   std::minus());
  };
  // Logs that start alike may swing alike under unrelated actions. The last row has no action.
  return Alike(a, b, rows, statistics.differences, states, kRepeatDistance) &&
         Alike(a, b, rows - 1, statistics.actions, actions, kActionDistance);
}

}  // namespace

std::vector<std::size_t> GroupRepeats(const Schema& schema, const Segments& segments) {
  const StateSpace space(schema);
  const Statistics statistics(schema, space, segments);
  std::vector<std::size_t> groups(segments.size());
  Segments firsts;
  for (std::size_t k = 0; k < segments.size(); ++k) {
    const auto repeats = [&](const Segment& first) {
      return Repeats(space, statistics, first, segments[k]);
    };
    groups[k] = std::ranges::find_if(firsts, repeats) - firsts.begin();
    if (groups[k] == firsts.size()) firsts.push_back(segments[k]);
    if (firsts.size() > kMostGroups) {
      std::iota(groups.begin(), groups.end(), 0);
      break;
    }
  }
  return groups;
}

}  // namespace farstep::internal
