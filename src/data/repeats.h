// Finding logs that repeat the same manoeuvre.
#ifndef FARSTEP_DATA_REPEATS_H_
#define FARSTEP_DATA_REPEATS_H_

#include <cstddef>
#include <vector>

#include "data/windows.h"

namespace farstep::internal {

// A group number for each segment, from 0. Segments share one if their states follow nearly the
// same path from their first rows on. A model validated on a repeat of its training logs would be
// rewarded for learning the manoeuvre by heart.
[[nodiscard]] std::vector<std::size_t> GroupRepeats(const Schema& schema, const Segments& segments);

}  // namespace farstep::internal

#endif  // FARSTEP_DATA_REPEATS_H_
