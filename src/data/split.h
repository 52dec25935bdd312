// Setting data aside. A split depends on the order and lengths of the logs and on the seed.
#ifndef FARSTEP_DATA_SPLIT_H_
#define FARSTEP_DATA_SPLIT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "base/random.h"
#include "data/windows.h"

namespace farstep::internal {

struct SplitRule {
  std::size_t least_rows;  // In a held-out segment, so that it has a window.
  std::size_t gap;         // The most rows left unused beside a block that is cut from a log.
};

// Moves about `share` of the rows out of `pool`: whole segments where there are enough, and
// otherwise blocks from their ends. Returns nothing if too little would be left.
[[nodiscard]] Segments HoldOut(Segments& pool, double share, const SplitRule& rule, Random random);

struct Fold {
  Segments training;
  Segments validation;
  // Where `validation` holds whole groups: one segment of each other group, not trained on either.
  Segments familiar;
};

// Up to `count` ways to split `pool`, with validation parts that differ. A validation block starts
// `history` rows early: those rows are read but never scored. Empty if no split leaves a window on
// both sides. Segments with the same number in `groups` stay together.
[[nodiscard]] std::vector<Fold> MakeFolds(const Segments& pool, std::size_t count,
                                          const SplitRule& rule, std::size_t history, Random random,
                                          std::vector<std::size_t> groups = {});

// Removes each segment that has the same values as an earlier one or as one of `others`, and
// returns their names.
std::vector<std::string> RemoveCopies(Segments& segments, const Segments& others = {});

}  // namespace farstep::internal

#endif  // FARSTEP_DATA_SPLIT_H_
