#include "data/windows.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

namespace farstep::internal {
namespace {

Window MakeWindow(const Segment& segment, std::size_t row, std::size_t steps) {
  return {segment.states(row), segment.actions(row), segment.outputs(row), steps,
          segment.episode,     segment.first + row};
}

}  // namespace

std::string Segment::Name() const {
  if (rows == episode->rows) return episode->name;
  return fmt::format("{} (rows {}-{})", episode->name, first, first + rows - 1);
}

Segments WholeEpisodes(const Dataset& data) {
  Segments segments;
  for (const Episode& episode : data.episodes) segments.push_back({&episode, 0, episode.rows});
  return segments;
}

std::size_t CountRows(const Segments& segments) {
  std::size_t rows = 0;
  for (const Segment& segment : segments) rows += segment.rows;
  return rows;
}

std::size_t LongestRows(const Segments& segments) {
  return segments.empty() ? 0 : std::ranges::max(segments, {}, &Segment::rows).rows;
}

std::size_t TypicalRows(Segments segments) {
  std::ranges::sort(segments, std::greater(), &Segment::rows);
  const std::size_t total = CountRows(segments);
  std::size_t rows = 0;
  return std::ranges::find_if(segments,
                              [&](const Segment& s) { return 2 * (rows += s.rows) >= total; })
      ->rows;
}

WindowIndex::WindowIndex(Segments segments, std::size_t past_rows, std::size_t steps,
                         bool cut_short)
    : segments_(std::move(segments)), past_rows_(past_rows), steps_(steps) {
  const std::size_t rows = past_rows + (cut_short ? 1 : steps);
  std::erase_if(segments_, [&](const Segment& segment) { return segment.rows < rows; });
  for (const Segment& segment : segments_) ends_.push_back(size() + segment.rows - rows + 1);
}

Window WindowIndex::operator[](std::size_t index) const {
  const auto k = static_cast<std::size_t>(std::ranges::upper_bound(ends_, index) - ends_.begin());
  const std::size_t row = index - (k > 0 ? ends_[k - 1] : 0);
  return MakeWindow(segments_[k], row, std::min(steps_, segments_[k].rows - past_rows_ - row));
}

std::vector<Window> WindowIndex::Spread(std::size_t most) const {
  const std::size_t count = std::min(size(), most);
  std::vector<Window> windows;
  windows.reserve(count);
  for (std::size_t k = 0; k < count; ++k) {
    // One from each equal stretch. A fixed place in it could fall in step with the episodes.
    const std::size_t begin = k * size() / count;
    windows.push_back((*this)[begin + Random(k).Below((k + 1) * size() / count - begin)]);
  }
  return windows;
}

std::vector<Window> FreeRuns(const Segments& segments, std::size_t past_rows, std::size_t starts) {
  std::vector<Window> windows;
  for (const Segment& segment : segments) {
    for (std::size_t k = 0; k < starts && segment.rows > past_rows; ++k) {
      const std::size_t row = k * (segment.rows - past_rows) / (2 * starts);
      windows.push_back(MakeWindow(segment, row, segment.rows - past_rows - row));
    }
  }
  return windows;
}

EpochSampler::EpochSampler(std::size_t count, Random random)
    : count_(count),
      half_bits_((static_cast<int>(std::bit_width(count)) + 1) / 2),
      random_(random) {}

std::size_t EpochSampler::Next() {
  if (position_ == 0) key_ = random_.Bits();
  // A Feistel network permutes a power of four; walking its cycle skips the numbers that are over.
  const std::uint64_t mask = (std::uint64_t{1} << half_bits_) - 1;
  std::uint64_t index = position_;
  do {
    for (std::uint64_t round = 0; round < 4; ++round) {
      const std::uint64_t low = index & mask;
      index = (low << half_bits_) |
              ((index >> half_bits_) ^ (Random::Mix(key_ + 4 * low + round) & mask));
    }
  } while (index >= count_);
  position_ = position_ + 1 < count_ ? position_ + 1 : 0;
  return index;
}

}  // namespace farstep::internal
