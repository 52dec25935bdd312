#include "diagnose/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "data/checks.h"
#include "diagnose/strays.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kParts = 5;
constexpr double kNotableShare = 0.025;
constexpr double kAlarmingShare = 0.04;

// Calls visit(part, values) as ForRows does.
template <class Visit>
void ForParts(const Schema& schema, const Segments& logs, const Visit& visit) {
  const std::size_t rows = CountRows(logs) - logs.size();
  std::size_t index = 0;
  ForRows(schema, logs,
          [&](std::span<const double> values) { visit(index++ * kParts / rows, values); });
}

}  // namespace

double CheckCoverage(const Schema& schema, const Segments& logs, Findings& findings) {
  const std::size_t width = schema.state.size() + schema.action.size();
  // For each part, the range of the others.
  std::vector lowest(kParts, std::vector(width, std::numeric_limits<double>::infinity()));
  std::vector highest(kParts, std::vector(width, -std::numeric_limits<double>::infinity()));
  ForParts(schema, logs, [&](std::size_t part, std::span<const double> values) {
    for (std::size_t other = 0; other < kParts; ++other) {
      for (std::size_t c = 0; other != part && c < width; ++c) {
        lowest[other][c] = std::min(lowest[other][c], values[c]);
        highest[other][c] = std::max(highest[other][c], values[c]);
      }
    }
  });
  Strays strays(schema, RangedColumns(schema));
  ForParts(schema, logs, [&](std::size_t part, std::span<const double> values) {
    strays.Add(values, lowest[part], highest[part]);
  });
  if (strays.share() < kNotableShare) return strays.share();
  findings.push_back(
      {.cause = Cause::kThinCoverage,
       .alarm = strays.share() >= kAlarmingShare,
       .title = "The logs cover the system's range thinly",
       .evidence = fmt::format("{} of the rows lie outside the range of the other four fifths of "
                               "the data, in {}. New logs will often make the model extrapolate.",
                               Percent(strays.share()), ListNames(strays.Names())),
       .remedy = "Record more logs, above all near the extremes. Name with --invariant any state "
                 "that wanders but does not affect the motion.",
       .subjects = strays.Names()});
  return strays.share();
}

}  // namespace farstep::internal
