// What must hold for any data set that the loader returns, whatever it was given.
#ifndef FARSTEP_TESTS_IO_INVARIANTS_H_
#define FARSTEP_TESTS_IO_INVARIANTS_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "farstep/data.h"

namespace farstep {

inline bool IsSound(const Dataset& data, std::optional<std::size_t> known_rows = {}) {
  const Schema& schema = data.schema;
  std::set<std::string> names;
  const auto is_sound = [&](const Episode& episode) {
    const auto finite = [&](const std::vector<double>& cells, std::size_t width, std::size_t rows) {
      return cells.size() == episode.rows * width &&
             std::ranges::all_of(std::span(cells).first(rows * width),
                                 [](double cell) { return std::isfinite(cell); });
    };
    return episode.rows > 0 && names.insert(episode.name).second &&
           finite(episode.states, schema.state.size(),
                  std::min(episode.rows, known_rows.value_or(SIZE_MAX))) &&
           finite(episode.actions, schema.action.size(), episode.rows - 1) &&
           finite(episode.outputs, schema.output.size(), known_rows ? 0 : episode.rows - 1);
  };
  const double step = schema.step.value_or(1);
  return !data.episodes.empty() && std::ranges::all_of(data.episodes, is_sound) &&
         std::isfinite(step) && step > 0;
}

}  // namespace farstep

#endif  // FARSTEP_TESTS_IO_INVARIANTS_H_
