#include "diagnose/sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace farstep::internal {
namespace {

constexpr std::size_t kWindowsInStretch = 6;
constexpr std::size_t kLeastStretchRows = 400;

// Regression costs rows times the square of the columns, so wide logs get fewer rows.
std::size_t RowBudget(const Schema& schema) {
  const std::size_t columns = schema.state.size() + schema.action.size();
  return std::max(std::clamp<std::size_t>(200'000 / columns, 4000, 12'000), 20 * columns);
}

Dense Gather(std::span<const Window> windows, const double* Window::* array, std::size_t width,
             std::size_t row) {
  Dense values(windows.size(), width);
  for (std::size_t w = 0; w < windows.size(); ++w) {
    for (std::size_t c = 0; c < width; ++c) values(w, c) = (windows[w].*array)[row * width + c];
  }
  return values;
}

Segments Stretches(const Segments& logs, std::size_t budget, Reach reach) {
  if (CountRows(logs) <= budget) return logs;
  const std::size_t window_rows = reach.past + 1 + reach.horizon;
  const std::size_t length = std::max(kWindowsInStretch * window_rows, kLeastStretchRows);
  Segments all;
  for (const Segment& log : logs) {
    const std::size_t pieces =
        log.rows < window_rows ? 0 : std::max<std::size_t>(log.rows / length, 1);
    for (std::size_t k = 0; k < pieces; ++k)
      all.push_back(log.Part(k * log.rows / pieces, (k + 1) * log.rows / pieces));
  }
  if (all.empty()) return all;
  const std::size_t count =
      std::clamp<std::size_t>(all.size() * budget / CountRows(all), 1, all.size());
  Segments picked;
  for (std::size_t k = 0; k < count; ++k)
    picked.push_back(all[(2 * k + 1) * all.size() / (2 * count)]);
  return picked;
}

Episode Copy(const Segment& part) {
  return {.name = part.episode->name,
          .rows = part.rows,
          .states = {part.states(0), part.states(part.rows)},
          .actions = {part.actions(0), part.actions(part.rows)}};
}

void Repair(const StateSpace& space, const Segment& part, const std::set<std::size_t>& bad,
            Episode& copy) {
  const std::size_t size = space.size();
  for (auto row = bad.lower_bound(part.first); row != bad.end() && *row < part.first + part.rows;
       ++row) {
    const std::size_t at = *row - part.first;
    std::vector<const double*> neighbours;
    if (at > 0) neighbours.push_back(&copy.states[(at - 1) * size]);
    std::size_t next = at + 1;
    while (at == 0 && bad.contains(part.first + next)) ++next;
    if (next < part.rows && !bad.contains(part.first + next))
      neighbours.push_back(part.states(next));
    if (!neighbours.empty()) space.Mean(neighbours, &copy.states[at * size], 1);
  }
}

Dataset Take(const Schema& schema, const Segments& logs, const Outliers& outliers, Reach reach) {
  Dataset data{schema};
  data.schema.output.clear();
  const StateSpace space(schema);
  for (const Segment& part : Stretches(logs, RowBudget(schema), reach)) {
    Episode& copy = data.episodes.emplace_back(Copy(part));
    if (const auto bad = outliers.rows.find(part.episode); bad != outliers.rows.end())
      Repair(space, part, bad->second, copy);
    for (std::size_t row = 0; row < copy.rows; ++row)
      space.Normalize(&copy.states[row * space.size()], 1);
  }
  return data;
}

}  // namespace

Dense StatesAt(const Schema& schema, std::span<const Window> windows, std::size_t row) {
  return Gather(windows, &Window::states, schema.state.size(), row);
}

Dense ActionsAt(const Schema& schema, std::span<const Window> windows, std::size_t row) {
  return Gather(windows, &Window::actions, schema.action.size(), row);
}

Paths LoggedPaths(const Schema& schema, std::span<const Window> windows, Reach reach) {
  Paths paths;
  for (std::size_t step = 1; step <= reach.horizon; ++step)
    paths.push_back(StatesAt(schema, windows, reach.past + step));
  return paths;
}

Sample::Sample(const Schema& schema, const Segments& logs, const Outliers& outliers, Reach reach)
    : Sample(Take(schema, logs, outliers, reach), reach) {}

Sample::Sample(Dataset data, Reach reach)
    : data_(std::move(data)),
      reach_(reach),
      segments_(WholeEpisodes(data_)),
      windows_(Windows(reach.past, reach.horizon,
                       std::clamp<std::size_t>(2 * rows() / reach.horizon, 64, 256))),
      logged_(LoggedPaths(schema(), windows_, reach)) {}

Sample Sample::Shifted(const std::vector<double>& shifts, const std::vector<double>& room) const {
  const auto front = static_cast<std::size_t>(std::ceil(std::max(std::ranges::max(room), 0.0)));
  const auto back = static_cast<std::size_t>(std::ceil(std::max(-std::ranges::min(room), 0.0)));
  Dataset data{schema()};
  for (const Segment& part : segments_) {
    if (part.rows < front + back + 2) continue;
    Episode& copy = data.episodes.emplace_back(Copy(part.Part(front, part.rows - back)));
    for (std::size_t row = 0; row + 1 < copy.rows; ++row) {
      for (std::size_t c = 0; c < shifts.size(); ++c) {
        const double source = static_cast<double>(front + row) - shifts[c];
        const auto at = [&](double whole) {
          return part.actions(static_cast<std::size_t>(whole))[c];
        };
        copy.actions[row * shifts.size() + c] =
            std::lerp(at(std::floor(source)), at(std::ceil(source)), source - std::floor(source));
      }
    }
  }
  return {std::move(data), reach_};
}

}  // namespace farstep::internal
