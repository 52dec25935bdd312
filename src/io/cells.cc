#include "io/cells.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "io/messages.h"
#include "io/names.h"
#include "io/table.h"

namespace farstep::internal {
namespace {

std::optional<double> ParsePlain(std::string_view text) {
  double value = 0;

  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<double> ParseUnusual(std::string_view cell, bool decimal_comma) {
  constexpr std::string_view kTypographicMinus = "\u2212";
  std::string text = Lowercase(Trimmed(cell));
  if (text.empty()) return kBlank;
  if (!IsDigit(text.back())) {
    if (IsOneOf(text, "na n/a #n/a <na> null none nat")) return kBlank;
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  }
  if (text.starts_with(kTypographicMinus)) text.erase(1, kTypographicMinus.size() - 1)[0] = '-';
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  const std::size_t comma = text.find(',');
  if (LooksGrouped(text) && decimal_comma != (comma != std::string::npos)) return std::nullopt;
  if (comma != std::string::npos) {
    if (comma + 1 == text.size()) return std::nullopt;
    text[comma] = '.';
  }
  return ParsePlain(text);
}

class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool Finished() const { return valid_ && rest_.empty(); }

  double Date() {
    const std::size_t length = rest_.size();
    int year = Integer(4);
    const bool year_first = length - rest_.size() == 4;
    const bool day_first = rest_.starts_with('.');
    Expect("-/.");
    int month = Integer(2);
    Expect("-/.");
    int day = Integer(year_first ? 2 : 4);
    if (!year_first) {
      std::swap(year, day);
      valid_ = valid_ && year >= 1000 && (day_first || day == month || std::max(day, month) > 12);
      if (month > 12 && !day_first) std::swap(day, month);
    }
    const auto date = std::chrono::year(year) / month / day;
    valid_ = valid_ && date.ok();
    if (!valid_) return 0;
    const double midnight =
        86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
    return Skip("T ") ? midnight + TimeOfDay() : midnight;
  }

  double TimeOfDay() {
    const int hours = Integer(2);
    Expect(":");
    const int minutes = Integer(2);
    double seconds = Skip(":") ? Integer(2) : 0;
    valid_ = valid_ && hours <= 24 && minutes < 60 && seconds <= 60;
    if (Skip(".,")) {
      for (double scale = 0.1; !rest_.empty() && IsDigit(rest_[0]); scale /= 10) {
        seconds += scale * Integer(1);
      }
    }
    return (3600.0 * hours) + (60.0 * minutes) + seconds - ZoneOffset();
  }

  // "01:02.5" is minutes and seconds to a spreadsheet, and "01:02" may be either.
  [[nodiscard]] bool HasTwoColons() const { return std::ranges::count(rest_, ':') >= 2; }

 private:
  double ZoneOffset() {
    Skip(" ");
    if (rest_ == "Z" || rest_ == "UTC") rest_ = {};
    const double sign = rest_.starts_with('-') ? -1 : 1;
    if (!Skip("+-")) return 0;
    const int hours = Integer(2);
    Skip(":");
    return sign * (3600.0 * hours + 60.0 * (rest_.empty() ? 0 : Integer(2)));
  }
  bool Skip(std::string_view marks) {
    if (rest_.empty() || marks.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void Expect(std::string_view marks) { valid_ = Skip(marks) && valid_; }
  int Integer(int most_digits) {
    valid_ = valid_ && !rest_.empty() && IsDigit(rest_[0]);
    int value = 0;
    for (; most_digits > 0 && !rest_.empty() && IsDigit(rest_[0]); --most_digits) {
      value = (10 * value) + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    return value;
  }

  std::string_view rest_;
  bool valid_ = true;
};

}  // namespace

bool LooksGrouped(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  if (cell.size() < 5 || cell.size() > 7 || cell[0] == '0') return false;
  const char mark = cell[cell.size() - 4];
  return (mark == ',' || mark == '.') &&
         std::cmp_equal(std::ranges::count_if(cell, IsDigit), cell.size() - 1);
}

std::optional<double> ParseNumber(std::string_view cell, bool decimal_comma) {
  if (cell.empty()) return kBlank;
  if (!decimal_comma) {
    if (const std::optional<double> plain = ParsePlain(cell)) return plain;
  }
  return ParseUnusual(cell, decimal_comma);
}

std::optional<double> ParseDate(std::string_view cell) {
  DateScanner scanner(cell);
  const bool time_alone = cell.find(':') <= 2;
  if (time_alone && !scanner.HasTwoColons()) return std::nullopt;
  const double seconds = time_alone ? scanner.TimeOfDay() : scanner.Date();
  return scanner.Finished() ? std::optional(seconds) : std::nullopt;
}

void RefuseCell(const std::string& place, std::string_view column, std::string_view cell,
                bool is_time) {
  const char* cause = "is not a number. Correct the cell, leave it blank, or select other columns";
  if (LooksGrouped(cell)) {
    cause =
        "may have a decimal mark or a thousands mark. Save the file with decimal points and no "
        "thousands marks";
  } else if (!is_time && std::ranges::any_of(cell, IsDigit) &&
             cell.find_first_not_of("0123456789-+.,' \u00a0\u202f") == std::string_view::npos) {
    cause =
        "is not a plain number. Save numbers without thousands marks, and with the sign in front";
  } else if (is_time) {
    cause =
        "is not a number, nor a date that can be read one way only. Write times as numbers or "
        "like 2024-03-01 12:30:05.25, or give --time none";
  }
  Refuse("{}, column {}: {} {}.", place, Quoted(column), Quoted(cell), cause);
}

}  // namespace farstep::internal
