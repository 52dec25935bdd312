#include "io/table.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "io/messages.h"
#include "io/names.h"

namespace farstep::internal {

void Rows::Resize(std::size_t rows) {
  if (rows > capacity_) {
    const std::size_t capacity = std::max(rows, capacity_ + (capacity_ / 2));
    // NOLINTNEXTLINE(*-no-malloc): realloc moves the pages of a large block without copying them.
    void* grown = std::realloc(cells_.get(), (capacity * width_ + 1) * sizeof(double));
    if (grown == nullptr) throw std::bad_alloc();
    std::ignore = cells_.release();
    cells_.reset(static_cast<double*>(grown));
    capacity_ = capacity;
  }
  size_ = rows;
}

void Rows::ReleaseBefore(std::size_t row) {
  constexpr std::size_t kBatchBytes = 1 << 20;
  std::size_t bytes = (row * width_ * sizeof(double)) - released_bytes_;
  if (row * width_ * sizeof(double) < released_bytes_ + (2 * kBatchBytes)) return;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* start = cells_.get() + (released_bytes_ / sizeof(double));
  const std::size_t end = released_bytes_ + bytes;
  std::align(page, page, start, bytes);
  madvise(start, bytes - (bytes % page), MADV_DONTNEED);
  released_bytes_ = end - (bytes % page);
}

void RowNumbers::Set(std::size_t row, std::size_t number) {
  if (jumps_.empty() || jumps_.back().number + (row - jumps_.back().row) != number) {
    jumps_.push_back({.row = row, .number = number});
  }
}

std::size_t RowNumbers::operator[](std::size_t row) const {
  const auto after = std::ranges::upper_bound(jumps_, row, {}, &Jump::row);
  return after == jumps_.begin() ? row : (after - 1)->number + (row - (after - 1)->row);
}

std::string Table::Place(std::size_t row) const {
  return fmt::format("{}, {} {}", file, row_noun, numbers[row]);
}

std::string Table::Place(std::size_t first, std::size_t last) const {
  if (first == last) return Place(first);
  return fmt::format("{}, {}s {}-{}", file, row_noun, numbers[first], numbers[last]);
}

void Table::SetLabel(std::size_t row, std::string_view text) {
  if (text.empty()) {
    Refuse("{}: the episode column is blank. Label every row, or give --episode none.", Place(row));
  }
  // Data frames write the label 3 as 3.0 once its column has held a blank.
  if (text.size() > 2 && text.ends_with(".0") &&
      std::ranges::all_of(text.substr(0, text.size() - 2), IsDigit)) {
    text.remove_suffix(2);
  }
  if (labels.empty() || labels.back().text != text) {
    labels.push_back({.row = row, .text = std::string(text)});
  }
}

}  // namespace farstep::internal
