#include "data/split.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <string_view>

namespace farstep::internal {
namespace {

// The places of the segments with at least `rows` rows, in random order.
std::vector<std::size_t> Shuffled(const Segments& pool, std::size_t rows, Random& random) {
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < pool.size(); ++k) {
    if (pool[k].rows >= rows) places.push_back(k);
  }
  random.Shuffle(places);
  return places;
}

std::size_t Gap(const SplitRule& rule, std::size_t block) { return std::min(rule.gap, block / 10); }

void DropEmpty(Segments& segments) {
  std::erase_if(segments, [](const Segment& segment) { return segment.rows == 0; });
}

// Deals out whole groups, in the order of their first segment in `order`.
std::vector<Fold> FoldsOfGroups(const Segments& pool, const std::vector<std::size_t>& groups,
                                const std::vector<std::size_t>& order, std::size_t count) {
  std::vector<std::size_t> group_rows(pool.size());
  for (std::size_t k = 0; k < pool.size(); ++k) group_rows[groups[k]] += pool[k].rows;
  std::vector<std::size_t> fold_of(pool.size(), count);
  std::vector<std::size_t> rows(count);
  for (const std::size_t k : order) {
    std::size_t& fold = fold_of[groups[k]];
    if (fold < count) continue;
    fold = std::ranges::min_element(rows) - rows.begin();
    rows[fold] += group_rows[groups[k]];
  }
  std::vector<Fold> folds(count);
  for (std::size_t f = 0; f < count; ++f) {
    std::vector<std::size_t> familiar(pool.size(), pool.size());
    for (const std::size_t k : order) {
      const bool few = 3 * pool[k].rows <= group_rows[groups[k]];
      if (few && familiar[groups[k]] == pool.size()) familiar[groups[k]] = k;
    }
    for (std::size_t k = 0; k < pool.size(); ++k) {
      Segments& unseen = familiar[groups[k]] == k ? folds[f].familiar : folds[f].training;
      (fold_of[groups[k]] == f ? folds[f].validation : unseen).push_back(pool[k]);
    }
  }
  return folds;
}

std::vector<Fold> FoldsOfBlocks(const Segments& pool, std::size_t count, const SplitRule& rule,
                                std::size_t history) {
  std::vector<Fold> folds(count);
  for (std::size_t f = 0; f < count; ++f) {
    for (std::size_t k = 0; k < pool.size(); ++k) {
      const Segment& segment = pool[k];
      if (segment.rows < history + count * (rule.least_rows - history)) {
        folds[f].training.push_back(segment);
        continue;
      }
      // Last block first, and another block of each segment, so that a fold sees all stages of a
      // run.
      const std::size_t block = count - 1 - (f + k * (count / 2)) % count;
      const std::size_t begin = history + block * (segment.rows - history) / count;
      const std::size_t end = history + (block + 1) * (segment.rows - history) / count;
      const std::size_t gap = Gap(rule, end - begin);
      folds[f].validation.push_back(segment.Part(begin - history, end));
      folds[f].training.push_back(segment.Part(0, begin - std::min(gap, begin)));
      folds[f].training.push_back(segment.Part(std::min(end + gap, segment.rows), segment.rows));
    }
    DropEmpty(folds[f].training);
  }
  return folds;
}

std::string_view Bytes(const double* begin, const double* end) {
  return {reinterpret_cast<const char*>(begin), (end - begin) * sizeof(double)};
}

}  // namespace

Segments HoldOut(Segments& pool, double share, const SplitRule& rule, Random random) {
  const double wanted = share * static_cast<double>(CountRows(pool));
  const std::vector<std::size_t> order = Shuffled(pool, rule.least_rows, random);
  Segments rest = pool;
  Segments held;
  double rows = 0;
  for (const std::size_t k : order) {
    const auto size = static_cast<double>(pool[k].rows);
    if (held.size() + 1 == order.size() || rows + size / 2 > wanted) continue;
    held.push_back(pool[k]);
    rest[k].rows = 0;
    rows += size;
  }
  if (rows < wanted / 2) {
    rest = pool;
    held.clear();
    rows = 0;
    const double eligible = std::accumulate(
        order.begin(), order.end(), 0.0,
        [&](double sum, auto k) { return sum + static_cast<double>(pool[k].rows); });
    for (const std::size_t k : order) {
      const std::size_t size = pool[k].rows;
      const std::size_t block = std::max(
          rule.least_rows, static_cast<std::size_t>(wanted * static_cast<double>(size) / eligible));
      if (rows >= wanted || size < block + Gap(rule, block) + rule.least_rows) continue;
      held.push_back(pool[k].Part(size - block, size));
      rest[k] = pool[k].Part(0, size - block - Gap(rule, block));
      rows += static_cast<double>(block);
    }
  }
  DropEmpty(rest);
  pool = rest;
  std::ranges::sort(held, std::less(), &Segment::episode);
  return held;
}

std::vector<Fold> MakeFolds(const Segments& pool, std::size_t count, const SplitRule& rule,
                            std::size_t history, Random random, std::vector<std::size_t> groups) {
  const bool grouped = !groups.empty();
  for (std::size_t k = groups.size(); k < pool.size(); ++k) groups.push_back(k);
  const std::vector<std::size_t> order = Shuffled(pool, rule.least_rows, random);
  const auto usable = [&](const Fold& fold) {
    return !fold.validation.empty() && LongestRows(fold.training) >= rule.least_rows;
  };
  for (; count >= 2; --count) {
    // Whole segments are the sterner test, unless one of them is most of the data.
    const bool even = grouped || LongestRows(pool) * count <= 2 * CountRows(pool);
    for (const bool whole : {even, !even}) {
      std::vector<Fold> folds = whole ? FoldsOfGroups(pool, groups, order, count)
                                      : FoldsOfBlocks(pool, count, rule, history);
      if (std::ranges::all_of(folds, usable)) return folds;
    }
  }
  return {};
}

std::vector<std::string> RemoveCopies(Segments& segments, const Segments& others) {
  // The last row's action has no effect, and may be blank.
  const auto content = [](const Segment& s) {
    return std::pair(Bytes(s.states(0), s.states(s.rows)),
                     Bytes(s.actions(0), s.actions(s.rows - 1)));
  };
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Segment& other : others) seen.insert(content(other));
  std::vector<std::string> names;
  std::erase_if(segments, [&](const Segment& segment) {
    const bool copy = !seen.insert(content(segment)).second;
    if (copy) names.push_back(segment.Name());
    return copy;
  });
  return names;
}

}  // namespace farstep::internal
