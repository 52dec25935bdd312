// Views of the logs: runs of rows, and windows within them.
#ifndef FARSTEP_DATA_WINDOWS_H_
#define FARSTEP_DATA_WINDOWS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/random.h"
#include "farstep/data.h"

namespace farstep::internal {

// Rows [first, first + rows) of an episode, which must outlive it.
struct Segment {
  const Episode* episode;
  std::size_t first;
  std::size_t rows;

  [[nodiscard]] const double* states(std::size_t row) const { return At(episode->states, row); }
  [[nodiscard]] const double* actions(std::size_t row) const { return At(episode->actions, row); }
  [[nodiscard]] const double* outputs(std::size_t row) const { return At(episode->outputs, row); }
  [[nodiscard]] Segment Part(std::size_t begin, std::size_t end) const {
    return {episode, first + begin, end - begin};
  }
  [[nodiscard]] std::string Name() const;

 private:
  [[nodiscard]] const double* At(const std::vector<double>& values, std::size_t row) const {
    return values.data() + (first + row) * (values.size() / episode->rows);
  }
};
using Segments = std::vector<Segment>;

[[nodiscard]] Segments WholeEpisodes(const Dataset& data);
[[nodiscard]] std::size_t CountRows(const Segments& segments);
[[nodiscard]] std::size_t LongestRows(const Segments& segments);

// Half of all rows are in segments at least this long.
[[nodiscard]] std::size_t TypicalRows(Segments segments);

// Some past rows and the `steps` after them. The pointers are at the first past row.
struct Window {
  const double* states;
  const double* actions;
  const double* outputs;
  std::size_t steps;
  const Episode* episode = nullptr;
  std::size_t row = 0;  // Of the first past row, in the episode.
};

// Numbers every window of `past_rows + steps` rows. None crosses a segment's end.
class WindowIndex {
 public:
  // With `cut_short`, also those that a segment's end cuts down to as little as one step.
  WindowIndex(Segments segments, std::size_t past_rows, std::size_t steps, bool cut_short = false);
  [[nodiscard]] std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  [[nodiscard]] Window operator[](std::size_t index) const;
  // All of them, or `most` evenly spaced.
  [[nodiscard]] std::vector<Window> Spread(std::size_t most) const;

 private:
  Segments segments_;
  std::vector<std::size_t> ends_;
  std::size_t past_rows_;
  std::size_t steps_;
};

// Runs to each segment's end, from `starts` rows spread over its first half.
[[nodiscard]] std::vector<Window> FreeRuns(const Segments& segments, std::size_t past_rows,
                                           std::size_t starts = 1);

// Goes through the numbers below `count` in a new random order each epoch, in constant memory.
class EpochSampler {
 public:
  EpochSampler(std::size_t count, Random random);
  std::size_t Next();

 private:
  std::size_t count_;
  int half_bits_;
  Random random_;
  std::uint64_t key_ = 0;
  std::size_t position_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DATA_WINDOWS_H_
