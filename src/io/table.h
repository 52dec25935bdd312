// The selected columns of one source, as numbers, before they are cut into episodes.
#ifndef FARSTEP_IO_TABLE_H_
#define FARSTEP_IO_TABLE_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace farstep::internal {

constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();

// A NaN that marks a cell of text. It is an error only if the cell turns out to be needed.
constexpr std::uint64_t kTextBits = 0x7ff8'0000'7e87'7e87;
constexpr double kText = std::bit_cast<double>(kTextBits);
inline bool IsText(double cell) { return std::bit_cast<std::uint64_t>(cell) == kTextBits; }

// Asks for huge pages under a large allocation. Small ones take as long to touch as the text to
// parse.
void PreferHugePages(double* cells, std::size_t count);

// Has the system supply the pages of memory that is about to be written.
void Populate(std::span<double> cells);

// Row-major numbers. Unlike a vector, it grows without a second copy and can give back its start,
// so that a table and the episodes copied from it are never in memory together.
class Rows {
 public:
  explicit Rows(std::size_t width) : width_(width) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  double* operator[](std::size_t row) { return cells_.get() + (row * width_); }
  const double* operator[](std::size_t row) const { return cells_.get() + (row * width_); }

  // New rows are not initialised.
  void Resize(std::size_t rows);
  // The rows before `row` must not be read again.
  void ReleaseBefore(std::size_t row);

 private:
  struct Free {
    void operator()(double* cells) const { std::free(cells); }  // NOLINT(*-no-malloc)
  };
  std::unique_ptr<double, Free> cells_;
  std::size_t width_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::size_t released_bytes_ = 0;
};

// The line or row number that the user knows each row by, stored only where it jumps.
class RowNumbers {
 public:
  // Rows come in order.
  void Set(std::size_t row, std::size_t number);
  std::size_t operator[](std::size_t row) const;

 private:
  struct Jump {
    std::size_t row;
    std::size_t number;
  };
  std::vector<Jump> jumps_;
};

// An episode's label, which holds from `row` up to the next label.
struct Label {
  std::size_t row = 0;
  std::string text;
};

struct Table {
  std::string file;
  std::string row_noun = "row";
  Rows rows;      // The requested numbers.
  Rows times{1};  // Apart from them, as the clock is gone through several times.
  RowNumbers numbers;
  std::vector<Label> labels;
  std::vector<std::size_t> breaks;  // Rows that follow a blank line or a repeated header.
  bool timed = false;
  bool finite = false;              // Whether `rows` is known to have no blank or infinite cell.
  std::optional<double> time_unit;  // In seconds, where the source tells.
  double time_resolution = 0;       // The rounding error of a time, in seconds.

  [[nodiscard]] double Time(std::size_t row) const { return *times[row]; }
  // The slot after the numbers is the time.
  double& Cell(std::size_t row, std::size_t slot) {
    return slot < rows.width() ? rows[row][slot] : *times[row];
  }
  [[nodiscard]] double Cell(std::size_t row, std::size_t slot) const {
    return slot < rows.width() ? rows[row][slot] : Time(row);
  }
  // New rows are not initialised. Too many are refused.
  void Resize(std::size_t count);
  void CopyRow(std::size_t row, const Table& from, std::size_t from_row);
  // "run.csv, line 7" and "run.csv, lines 2-201".
  [[nodiscard]] std::string Place(std::size_t row) const;
  [[nodiscard]] std::string Place(std::size_t first, std::size_t last) const;
  // Labels come in the order of their rows. An empty one is refused.
  void SetLabel(std::size_t row, std::string_view text);
};

}  // namespace farstep::internal

#endif  // FARSTEP_IO_TABLE_H_
