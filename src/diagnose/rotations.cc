#include "diagnose/rotations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numbers>
#include <optional>
#include <string_view>

#include "data/state_space.h"
#include "data/statistics.h"

namespace farstep::internal {
namespace {

// In turns. Noise may be added after an angle is wrapped.
constexpr double kRangeSlack = 0.04;
constexpr double kLargestStep = 0.25;
constexpr double kNormSlack = 0.1;

std::string Lowered(std::string name) {
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name;
}

bool SoundsLikeAngle(const std::string& name) {
  const std::string lowered = Lowered(name);
  return std::ranges::any_of(
      std::array{"yaw", "roll", "pitch", "heading", "angle", "theta", "phi", "psi", "azimuth",
                 "phase"},
      [&](const char* word) { return lowered.find(word) != std::string::npos; });
}

// A jump is as large as the spread, and spoils each window that holds it.
double JumpError(std::size_t jumps, const Segments& logs, std::size_t horizon) {
  return std::sqrt(std::min(1.0, static_cast<double>(jumps * horizon) / CountRows(logs)));
}

// How a column moves, if `turn` is one turn.
struct Winding {
  std::size_t wraps = 0;
  std::size_t leaps = 0;        // Steps that are long either way round.
  std::size_t rows_inside = 0;  // Far from both ends.
  Moments steps;                // The sizes of the others.
  Moments wrapped_steps;        // The short way round.
};

// Empty unless the column stays within one turn, about zero or from zero.
std::optional<Winding> Wind(const Segments& logs, std::size_t column, const Moments& range,
                            double turn) {
  const double middle = range.lowest() < -kRangeSlack * turn ? 0 : turn / 2;
  if (std::max(range.highest() - middle, middle - range.lowest()) > (0.5 + kRangeSlack) * turn ||
      range.highest() - range.lowest() < (1 - kLargestStep) * turn) {
    return {};
  }
  Winding winding;
  for (const Segment& log : logs) {
    for (std::size_t row = 1; row < log.rows; ++row) {
      const double value = log.states(row)[column];
      const double step = std::abs(value - log.states(row - 1)[column]) / turn;
      if (std::abs(value - middle) < 0.4 * turn) ++winding.rows_inside;
      if (step > 1 - kLargestStep) {
        ++winding.wraps;
        winding.wrapped_steps.Add(std::abs(1 - step));
      } else if (step > kLargestStep) {
        ++winding.leaps;
      } else {
        winding.steps.Add(step);
      }
    }
  }
  return winding;
}

void CheckAngle(const Segments& logs, std::size_t column, const Moments& range, std::size_t horizon,
                Rotations& found) {
  const std::string name = found.schema.state[column];
  for (const bool degrees : {false, true}) {
    const std::optional<Winding> winding =
        Wind(logs, column, range, degrees ? 360 : 2 * std::numbers::pi);
    if (!winding || winding->wraps == 0 || winding->leaps > winding->wraps) continue;
    // Long steps cross the end more often than short ones do.
    const double typical =
        std::pow(winding->steps.rms(), 2) / std::max(winding->steps.mean(), 1e-12);
    const bool smooth = winding->wrapped_steps.mean() <= 4 * typical;
    const bool named = SoundsLikeAngle(name);
    if (!smooth && !named) continue;
    // A relay between -3.1 and 3.1 never passes through the values between.
    const bool travels = winding->wraps > 1 && 50 * winding->rows_inside > CountRows(logs);
    const bool certain = smooth && 2 * winding->leaps <= winding->wraps && (named || travels);
    const char* unit = degrees ? "degrees" : "radians";
    const std::string flag = fmt::format("--angle {}{}", name, degrees ? ":deg" : "");
    found.findings.push_back(
        {.cause = Cause::kWrappingAngle,
         .alarm = certain || named,
         .error = JumpError(winding->wraps, logs, horizon),
         .title = fmt::format("\"{}\" {} an angle in {} that wraps around", name,
                              certain ? "is" : "may be", unit),
         .evidence = fmt::format(
             "It stays between {:.4g} and {:.4g}, and jumps by about a turn on {} of {} rows.",
             range.lowest(), range.highest(), winding->wraps, CountRows(logs)),
         .remedy = certain
                       ? fmt::format("Give {}. Fit does so by default.", flag)
                       : fmt::format(
                             "If it is one, give {}. The data leave doubt, so fit does not.", flag),
         .subjects = {name}});
    if (!certain) return;
    found.schema.angles.push_back({name, degrees});
    found.notes.push_back(
        fmt::format("\"{}\" wraps around, so it was treated as an angle in {}; --no-find-angles "
                    "turns this off.",
                    name, unit));
  }
}

// The sign flips of the four columns from `first`. Empty unless they are a unit vector that moves,
// and each step is either short or a flip.
struct Flips {
  std::size_t first = 0;
  std::size_t count = 0;
  double norm_error = 0;
};

std::optional<Flips> CountFlips(const Segments& logs, std::size_t first) {
  const auto dot = [&](const double* a, const double* b) {
    double sum = 0;
    for (std::size_t c = first; c < first + 4; ++c) sum += a[c] * b[c];
    return sum;
  };
  Flips flips{first};
  std::size_t leaps = 0;
  Moments closeness;
  for (const Segment& log : logs) {
    for (std::size_t row = 0; row < log.rows; ++row) {
      const double* state = log.states(row);
      const double norm_error = std::abs(std::sqrt(dot(state, state)) - 1);
      if (norm_error > kNormSlack) return {};
      flips.norm_error += norm_error;
      if (row == 0) continue;
      const double cosine = dot(state, log.states(row - 1));
      if (cosine < -0.7) ++flips.count;
      if (std::abs(cosine) <= 0.7) ++leaps;
      closeness.Add(std::abs(cosine));
    }
  }
  const bool unit = flips.norm_error < kNormSlack / 5 * CountRows(logs);
  if (!unit || flips.count <= 2 * leaps || closeness.lowest() >= 1) return {};
  return flips;
}

// By the letter in which the names differ, or else as they come. The order decides which rates
// match which axes, but no distance between rotations.
Quaternion InOrder(const Quaternion& names) {
  const std::size_t shortest = std::ranges::min(names, {}, &std::string::size).size();
  for (std::size_t at = 0; at < shortest; ++at) {
    std::string letters;
    for (const std::string& name : names) letters += name[at];
    letters = Lowered(letters);
    if (!std::ranges::is_permutation(letters, std::string_view("wxyz"))) continue;
    return {names[letters.find('w')], names[letters.find('x')], names[letters.find('y')],
            names[letters.find('z')]};
  }
  return names;
}

void CheckQuaternions(const Segments& logs, std::size_t horizon, std::vector<bool>& plain,
                      Rotations& found) {
  const auto all_plain = [&](std::size_t c) {
    return plain[c] && plain[c + 1] && plain[c + 2] && plain[c + 3];
  };
  std::vector<Flips> candidates;
  for (std::size_t c = 0; c + 4 <= plain.size(); ++c) {
    if (const auto flips = all_plain(c) ? CountFlips(logs, c) : std::nullopt)
      candidates.push_back(*flips);
  }
  // A small neighbour can stand in for a small component, but the norm is then less exact.
  std::ranges::stable_sort(candidates, {}, &Flips::norm_error);
  for (const Flips& flips : candidates) {
    if (!all_plain(flips.first)) continue;
    std::fill_n(plain.begin() + flips.first, 4, false);
    Quaternion names;
    std::copy_n(found.schema.state.begin() + flips.first, 4, names.begin());
    names = InOrder(names);
    const std::string list = fmt::format("{}", fmt::join(names, ","));
    found.schema.quaternions.push_back(names);
    found.notes.push_back(
        fmt::format("{} flips sign, so it was treated as a quaternion with \"{}\" as w; "
                    "--no-find-angles turns this off.",
                    list, names[0]));
    found.findings.push_back(
        {.cause = Cause::kQuaternionFlips,
         .alarm = true,
         .error = JumpError(flips.count, logs, horizon),
         .title = fmt::format("{} is a quaternion that flips sign", list),
         .evidence = fmt::format("Its norm is 1, and it jumps to its negative, which is the same "
                                 "rotation, on {} of {} rows.",
                                 flips.count, CountRows(logs)),
         .remedy = fmt::format("Give --quaternion {}, with w first. Fit does so by default.", list),
         .subjects = {names.begin(), names.end()}});
  }
}

}  // namespace

Rotations FindRotations(const Schema& schema, const Segments& logs, std::size_t horizon) {
  Rotations found{schema};
  const StateSpace space(schema);
  std::vector<bool> plain(space.size());
  for (const StateSpace::Block& block : space.blocks()) plain[block.columns[0]] = block.real();
  CheckQuaternions(logs, horizon, plain, found);
  std::vector<Moments> ranges(space.size());
  for (const Segment& log : logs) {
    for (std::size_t row = 0; row < log.rows; ++row) {
      const double* state = log.states(row);
      for (std::size_t c = 0; c < ranges.size(); ++c) ranges[c].Add(state[c]);
    }
  }
  for (std::size_t c = 0; c < plain.size(); ++c) {
    if (plain[c]) CheckAngle(logs, c, ranges[c], horizon, found);
  }
  return found;
}

}  // namespace farstep::internal
