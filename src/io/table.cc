#include "io/table.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "io/messages.h"
#include "io/names.h"
#include "io/size_limits.h"

namespace farstep::internal {
namespace {

void Advise(std::span<double> cells, int advice) {
  const std::size_t before = reinterpret_cast<std::uintptr_t>(cells.data()) % sysconf(_SC_PAGESIZE);
  madvise(reinterpret_cast<char*>(cells.data()) - before, before + cells.size_bytes(), advice);
}

}  // namespace

void PreferHugePages(double* cells, std::size_t count) {
  constexpr std::size_t kLeastBytes = 32 << 20;
  if (count * sizeof(double) >= kLeastBytes) Advise({cells, count}, MADV_HUGEPAGE);
}

void Populate([[maybe_unused]] std::span<double> cells) {
#ifdef MADV_POPULATE_WRITE
  Advise(cells, MADV_POPULATE_WRITE);
#endif
}

void Rows::Resize(std::size_t rows) {
  if (rows > capacity_) {
    const std::size_t capacity = std::max(rows, capacity_ + (capacity_ / 2));
    // NOLINTNEXTLINE(*-no-malloc): realloc moves the pages of a large block without copying them.
    void* grown = std::realloc(cells_.get(), (capacity * width_ + 1) * sizeof(double));
    if (grown == nullptr) throw std::bad_alloc();
    std::ignore = cells_.release();
    cells_.reset(static_cast<double*>(grown));
    capacity_ = capacity;
    // For the whole mapping, since realloc could not move one that advice had split.
    PreferHugePages(cells_.get(), malloc_usable_size(grown) / sizeof(double));
  }
  size_ = rows;
}

void Rows::ReleaseBefore(std::size_t row) {
  constexpr std::size_t kHugePage = 2 << 20;
  std::size_t bytes = (row * width_ * sizeof(double)) - released_bytes_;
  if (row * width_ * sizeof(double) < released_bytes_ + (2 * kHugePage)) return;
  void* start = cells_.get() + (released_bytes_ / sizeof(double));
  const std::size_t end = released_bytes_ + bytes;
  std::align(kHugePage, kHugePage, start, bytes);
  madvise(start, bytes - (bytes % kHugePage), MADV_DONTNEED);
  released_bytes_ = end - (bytes % kHugePage);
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

void Table::Resize(std::size_t count) {
  CheckValueCount(file, count, rows.width() + (timed ? 1 : 0));
  rows.Resize(count);
  if (timed) times.Resize(count);
}

void Table::CopyRow(std::size_t row, const Table& from, std::size_t from_row) {
  std::copy_n(from.rows[from_row], rows.width(), rows[row]);
  if (timed) *times[row] = from.Time(from_row);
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
