// The unit of a time column, and the rate of its rows.
#ifndef FARSTEP_IO_CLOCK_H_
#define FARSTEP_IO_CLOCK_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/messages.h"
#include "io/segments.h"
#include "io/table.h"

namespace farstep::internal {

// Intervals, as multiples of the typical one, below which a row repeats and above which some are
// lost.
constexpr double kRepeatRatio = 0.25;
constexpr double kGapRatio = 1.5;

// In seconds, for "ms", "seconds" and their like.
std::optional<double> TimeUnitNamed(std::string_view word);

struct TimeOption {
  std::string column;
  std::optional<double> unit;
};
TimeOption SplitTimeOption(const std::string& option);

// The unit that the table or the column's name states, or that the size of the times or
// `expected_step` leaves no doubt about.
double FindTimeUnit(const Table& table, std::span<const TableSegment> segments,
                    const std::string& column, std::optional<double> expected_step, Notes& notes);

// Turns the times into seconds after `origin`, which is in the table's own unit.
void ConvertToSeconds(Table& table, double unit, double origin);

// The median of the positive intervals between rows that have a value in `column`, or 0.
double TypicalInterval(const Table& table, std::span<const TableSegment> segments,
                       std::size_t column);

// Statistics of the intervals between rows, in seconds.
struct Rate {
  double typical = 0;
  std::size_t uneven = 0;
  // Of the even intervals, which lie in `runs` unbroken runs.
  std::size_t count = 0;
  std::size_t runs = 0;
  double sum = 0;
  double squares = 0;
  double resolution = 0;

  void Add(const Rate& other);
  [[nodiscard]] bool MostlyUneven() const { return uneven >= 10 && 3 * uneven > count; }
  // The shortest decimal that the measurement allows. Needs count > 0.
  [[nodiscard]] double Step() const;
  [[nodiscard]] bool Agrees(double step) const;
};

Rate MeasureRate(const Table& table, std::span<const TableSegment> segments);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_CLOCK_H_
