#include "io/clock.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "io/cells.h"
#include "io/names.h"

namespace farstep::internal {
namespace {

constexpr double kRateTolerance = 0.02;
// Sums of far longer intervals, and of their squares, would overflow.
constexpr double kLongestSeconds = 1e30;
constexpr std::size_t kMostIntervalsSampled = 1 << 16;

// Times since 1970 fall between the years 2001 and 2096 in one unit at most.
std::optional<double> UnitOfEpoch(double time, double interval) {
  for (const double unit : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (time * unit >= 1e9 && time * unit < 4e9 && interval * unit < 1000) return unit;
  }
  return std::nullopt;
}

// The years 2000 to 2099, in days since 1900 and since the year 0.
bool MayBeSerialDate(double time) {
  return (time >= 36526 && time < 73051) || (time >= 730486 && time < 767011);
}

std::string_view NameOfUnit(double unit) {
  if (unit > 0.5) return "seconds";
  if (unit > 0.5e-3) return "milliseconds";
  return unit > 0.5e-6 ? "microseconds" : "nanoseconds";
}

double Jitter(const Rate& rate) {
  const auto count = static_cast<double>(rate.count);
  const double mean = rate.sum / count;
  return std::max(rate.resolution,
                  std::sqrt(std::max(0.0, (rate.squares / count) - (mean * mean))));
}

}  // namespace

std::optional<double> TimeUnitNamed(std::string_view word) {
  const std::string lower = Lowercase(word);
  if (IsOneOf(lower, "s sec secs second seconds")) return 1;
  if (IsOneOf(lower, "ms msec millis milliseconds")) return 1e-3;
  if (IsOneOf(lower, "us \u00b5s \u03bcs usec micros microseconds")) return 1e-6;
  if (IsOneOf(lower, "ns nsec nanos nanoseconds")) return 1e-9;
  if (IsOneOf(lower, "min minutes")) return 60;
  if (IsOneOf(lower, "h hours")) return 3600;
  if (IsOneOf(lower, "day days")) return 86400;
  return std::nullopt;
}

TimeOption SplitTimeOption(const std::string& option) {
  const std::size_t colon = option.rfind(':');
  if (colon == std::string::npos) return {.column = option};
  const std::optional<double> unit = TimeUnitNamed(option.substr(colon + 1));
  return {.column = unit ? option.substr(0, colon) : option, .unit = unit};
}

double FindTimeUnit(const Table& table, std::span<const TableSegment> segments,
                    const std::string& column, std::optional<double> expected_step, Notes& notes) {
  if (table.time_unit) return *table.time_unit;
  if (const std::vector<std::string> words = Words(column); !words.empty()) {
    if (const std::optional<double> unit = TimeUnitNamed(words.back())) return *unit;
  }
  const double interval = TypicalInterval(table, segments, table.rows.width());
  double time = 0;
  for (std::size_t row = 0; row < table.rows.size(); ++row) time = std::max(time, table.Time(row));
  if (interval > 0 && interval < 9e-4 && MayBeSerialDate(time)) {
    Refuse(
        "\"{0}\": the time column {1} may count days, as spreadsheets and MATLAB do. Give --time "
        "'{2}:days' or '{2}:s'.",
        table.file, Quoted(column), column);
  }
  if (interval < 1) return 1;
  std::optional<double> unit = UnitOfEpoch(time, interval);
  // PX4 counts microseconds from its start.
  if (column == "timestamp" && time < 1e11 && interval >= 200 && interval < 1e6) unit = 1e-6;
  if (!unit && expected_step) {
    unit = std::pow(1000,
                    std::clamp(std::round(std::log10(*expected_step / interval) / 3), -3.0, 0.0));
  }
  if (!unit && interval >= 5) {
    Refuse(
        "\"{0}\": the time column {1} moves by {2:g} a row, and nothing gives its unit. Give "
        "--time "
        "'{3}:s', or :ms, :us or :ns.",
        table.file, Quoted(column), interval, column);
  }
  notes.Add(fmt::format("The time column {} was read as {}; --time '{}:UNIT' sets s, ms, us or ns.",
                        Quoted(column), NameOfUnit(unit.value_or(1)), column));
  return unit.value_or(1);
}

void ConvertToSeconds(Table& table, double unit, double origin) {
  double largest = 0;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    double& time = *table.times[row];
    const double seconds = (time - origin) * unit;
    if (std::isfinite(time) && !(std::abs(seconds) <= kLongestSeconds)) {
      Refuse(
          "{}: the time is {:g} s from the first row's, and the limit is {:g}. Correct one of the "
          "two, or give --time none.",
          table.Place(row), seconds, kLongestSeconds);
    }
    if (std::isfinite(seconds)) largest = std::max(largest, std::abs(time));
    time = std::isfinite(seconds) ? seconds : kBlank;
  }
  table.time_resolution = largest * std::numeric_limits<double>::epsilon() * unit;
}

double TypicalInterval(const Table& table, std::span<const TableSegment> segments,
                       std::size_t column) {
  std::size_t rows = 0;
  for (const TableSegment& segment : segments) rows += segment.end - segment.begin;
  // An odd stride does not lock on to a pattern of two or four intervals.
  const std::size_t stride = (rows / kMostIntervalsSampled) | 1;
  std::vector<double> intervals;
  for (const TableSegment& segment : segments) {
    double before = kBlank;
    for (std::size_t row = segment.begin; row < segment.end; ++row) {
      if (std::isnan(table.Cell(row, column))) continue;
      const double interval = table.Time(row) - std::exchange(before, table.Time(row));
      if (!(interval > 0 && std::isfinite(interval))) continue;
      intervals.push_back(interval);
      if (stride == 1) continue;
      row += stride - 2;
      before = kBlank;
    }
  }
  if (intervals.empty()) return 0;
  const auto middle = intervals.begin() + ((std::ssize(intervals) - 1) / 2);
  std::ranges::nth_element(intervals, middle);
  return *middle;
}

void Rate::Add(const Rate& other) {
  uneven += other.uneven;
  count += other.count;
  runs += other.runs;
  sum += other.sum;
  squares += other.squares;
  resolution = std::max(resolution, other.resolution);
}

double Rate::Step() const {
  const double mean = sum / static_cast<double>(count);
  // The errors of the times inside a run cancel, and those at its two ends remain.
  const double doubt = 2 * Jitter(*this) * static_cast<double>(runs) / static_cast<double>(count);
  const double tolerance = std::clamp(doubt, 1e-9 * mean, 0.01 * mean);
  for (int digits = 1; digits < 12; ++digits) {
    const double rounded = ParseNumber(fmt::format("{:.{}g}", mean, digits), false).value_or(mean);
    if (std::abs(rounded - mean) <= tolerance) return rounded;
  }
  return mean;
}

bool Rate::Agrees(double step) const {
  if (count == 0) return true;
  const auto n = static_cast<double>(count);
  return std::abs((sum / n) - step) <= (kRateTolerance * step) + (3 * Jitter(*this) / std::sqrt(n));
}

Rate MeasureRate(const Table& table, std::span<const TableSegment> segments) {
  Rate rate{.typical = TypicalInterval(table, segments, table.rows.width()),
            .resolution = table.time_resolution};
  for (const TableSegment& segment : segments) {
    bool in_run = false;
    for (std::size_t row = segment.begin + 1; row < segment.end; ++row) {
      const double interval = table.Time(row) - table.Time(row - 1);
      const bool even =
          interval > (2 - kGapRatio) * 1.02 * rate.typical && interval <= kGapRatio * rate.typical;
      if (even) {
        ++rate.count;
        rate.runs += in_run ? 0 : 1;
        rate.sum += interval;
        rate.squares += interval * interval;
      } else {
        ++rate.uneven;
      }
      in_run = even;
    }
  }
  return rate;
}

}  // namespace farstep::internal
