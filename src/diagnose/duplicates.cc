#include "diagnose/duplicates.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <unordered_map>

#include "base/random.h"
#include "data/checks.h"
#include "data/split.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kRowsInMark = 16;
constexpr std::uint64_t kRowsBetweenMarks = 16;
constexpr std::size_t kLeastSharedMarks = 3;

// Hashes of stretches in which the state keeps moving. Their content decides which are kept, so a
// cropped copy keeps the same ones.
std::vector<std::uint64_t> Marks(const Segment& log) {
  std::vector<std::uint64_t> marks;
  std::uint64_t rolling = 0;
  std::uint64_t last = 0;
  std::size_t moving = 0;
  const std::size_t width = log.states(1) - log.states(0);
  const double* value = log.states(0);
  for (std::size_t row = 0; row < log.rows; ++row) {
    std::uint64_t hash = 0;
    for (std::size_t c = 0; c < width; ++c)
      hash = Random::Mix(hash ^ std::bit_cast<std::uint64_t>(*value++));
    moving = hash == last ? 0 : moving + 1;
    last = hash;
    rolling = (rolling << (64 / kRowsInMark)) + hash;
    if (moving >= kRowsInMark && Random::Mix(rolling) % kRowsBetweenMarks == 0)
      marks.push_back(rolling);
  }
  return marks;
}

void CheckOverlaps(const Segments& logs, Findings& findings) {
  if (logs.size() < 2) return;
  std::unordered_map<std::uint64_t, std::size_t> first_seen;
  std::vector<std::string> names;
  std::string example;
  for (std::size_t k = 0; k < logs.size(); ++k) {
    std::vector<std::uint64_t> marks = Marks(logs[k]);
    const auto all = static_cast<double>(marks.size());
    std::map<std::size_t, std::size_t> shared;
    for (const std::uint64_t mark : marks) {
      const std::size_t owner = first_seen.try_emplace(mark, k).first->second;
      if (owner != k) ++shared[owner];
    }
    const auto most =
        std::ranges::max_element(shared, {}, [](const auto& entry) { return entry.second; });
    if (most == shared.end() || most->second < kLeastSharedMarks || most->second < all / 4)
      continue;
    names.push_back(logs[k].Name());
    if (!example.empty()) continue;
    example = fmt::format("About {} of \"{}\" is also in \"{}\", digit for digit.",
                          Percent(most->second / all), names.back(), logs[most->first].Name());
  }
  if (names.empty()) return;
  findings.push_back(
      {.cause = Cause::kDuplicateLog,
       .alarm = true,
       .title = fmt::format("Partly a copy of another log: {}", ListNames(names)),
       .evidence = example,
       .remedy = "Keep each stretch once. Fit leaves out only whole copies, so these rows can be "
                 "both trained and tested on, which flatters the scores.",
       .subjects = names});
}

}  // namespace

void CheckDuplicates(Segments& logs, Findings& findings) {
  const std::vector<std::string> copies = RemoveCopies(logs);
  if (!copies.empty()) {
    findings.push_back({.cause = Cause::kDuplicateLog,
                        .alarm = true,
                        .title = fmt::format("An exact copy of another log: {}", ListNames(copies)),
                        .evidence = "Every state and action is the same as in an earlier log.",
                        .remedy = "Check that no log was overwritten. Fit leaves copies out, so "
                                  "they never sit on both sides of a split.",
                        .subjects = copies});
  }
  CheckOverlaps(logs, findings);
}

}  // namespace farstep::internal
