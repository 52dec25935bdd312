#include "data/repeats.h"

#include <algorithm>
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

bool Repeats(const StateSpace& space, const std::vector<Moments>& columns, const Segment& a,
             const Segment& b) {
  const std::size_t rows = std::min(a.rows, b.rows);
  if (rows < kLeastRows || 2 * rows < std::max(a.rows, b.rows)) return false;
  const std::size_t n = space.size();
  std::vector<Moments> within(2 * n);
  std::vector<Moments> between(n);
  std::vector<double> difference(n);
  const auto add = [&](const double* to, const double* from, Moments* moments) {
    space.Difference(to, from, difference.data(), 1);
    for (std::size_t c = 0; c < n; ++c) moments[c].Add(difference[c]);
  };
  for (std::size_t row = 0; row < rows; row += 1 + rows / kMostComparedRows) {
    add(a.states(row), b.states(row), between.data());
    add(a.states(row), a.states(0), within.data());
    add(b.states(row), b.states(0), within.data() + n);
  }
  double distance = 0;
  double unrelated = 0;
  for (std::size_t c = 0; c < n; ++c) {
    if (columns[c].deviation() == 0) continue;
    distance += between[c].variance() / columns[c].variance();
    unrelated += (within[c].variance() + within[n + c].variance()) / columns[c].variance();
  }
  return distance < kRepeatDistance * unrelated;
}

}  // namespace

std::vector<std::size_t> GroupRepeats(const Schema& schema, const Segments& segments) {
  const StateSpace space(schema);
  const std::vector<Moments> columns = Statistics(schema, space, segments).differences;
  std::vector<std::size_t> groups(segments.size());
  Segments firsts;
  for (std::size_t k = 0; k < segments.size(); ++k) {
    const auto repeats = [&](const Segment& first) {
      return Repeats(space, columns, first, segments[k]);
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
