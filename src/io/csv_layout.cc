#include "io/csv_layout.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>

#include "io/cells.h"
#include "io/csv_fields.h"
#include "io/messages.h"
#include "io/names.h"
#include "io/size_limits.h"
#include "io/text_records.h"

namespace farstep::internal {
namespace {

constexpr std::string_view kSeparators = ",\t;| ";
constexpr std::size_t kSampleLines = 400;
constexpr std::size_t kSampleBytes = 1 << 20;

enum class Kind : std::uint8_t { kEmpty, kNumber, kWord };

struct Line {
  std::string text;
  std::size_t number = 0;
  std::vector<std::string> fields;
  std::vector<Kind> kinds;
};

Kind KindOf(std::string_view field) {
  const std::optional<double> number =
      ParseNumber(field, field.find(',') != std::string_view::npos);
  if (number) return std::isnan(*number) ? Kind::kEmpty : Kind::kNumber;
  return ParseDate(field) ? Kind::kNumber : Kind::kWord;
}

std::vector<Line> ReadSample(const std::string& path) {
  RecordReader reader(path, std::string(kSeparators.substr(0, kSeparators.size() - 1)));
  std::vector<Line> lines;
  std::size_t bytes = 0;
  std::size_t uncommented = 0;
  while (true) {
    const std::span<const Record> records = reader.Next(1 << 16);
    if (records.empty()) return lines;
    for (const Record& record : records) {
      if (Trimmed(record.text, " \t,;|\"").empty()) continue;
      lines.push_back({.text = std::string(record.text), .number = record.line});
      bytes += record.text.size();
      uncommented += StartsLikeComment(record.text) ? 0 : 1;
      if (uncommented == kSampleLines || (bytes > kSampleBytes && lines.size() >= 8)) return lines;
    }
  }
}

// One reading of the sample, under one separator.
class Reading {
 public:
  Reading(std::vector<Line> lines, char separator)
      : lines_(std::move(lines)), separator_(separator) {
    SplitLines();
    FindNumberColumns();
    first_data_ = std::ranges::find_if(lines_, [&](const Line& line) { return IsData(line); }) -
                  lines_.begin();
    FindHeader();
  }

  // The true separator gives a header as wide as the rows, the most numbers and the fewest words.
  [[nodiscard]] auto Merit() const {
    return std::tuple(width_ > 1 && header_ && numbers_ > 0, numbers_, -words_);
  }

  [[nodiscard]] CsvLayout Layout(const std::string& path) const {
    CheckColumnCount(path, width_);
    if (first_data_ == lines_.size()) {
      Refuse(
          "\"{}\" has no rows of plain numbers near its start. Give a table with a row for each "
          "time step and a column for each signal.",
          path);
    }
    CsvLayout layout{.separator = separator_,
                     .decimal_comma = UsesDecimalComma(),
                     .first_data_line = lines_[first_data_].number};
    if (header_) {
      const Line& header = lines_[*header_];
      layout.has_header = true;
      layout.columns = header.fields;
      layout.header_text = header.text;
      layout.header_line = header.number;
      layout.first_data_line = lines_[units_.value_or(*header_)].number + 1;
      if (units_) layout.units = lines_[*units_].fields;
    } else if (const std::optional<std::size_t> above = Uncommented(first_data_);
               above && lines_[*above].fields.size() > 1 && separator_ != ' ') {
      Refuse(
          "{}, line {} has {} fields, but the rows below it have {}. Give each column one name, "
          "and save numbers without commas in them.",
          path, lines_[*above].number, lines_[*above].fields.size(), width_);
    }
    layout.skips_title = Uncommented(header_.value_or(first_data_)).has_value();
    layout.columns.resize(width_);
    for (std::size_t i = 0; i < width_; ++i) {
      layout.columns[i] = std::string(Trimmed(layout.columns[i]));
      if (layout.columns[i].empty()) layout.columns[i] = fmt::format("column{}", i + 1);
    }
    return layout;
  }

 private:
  void SplitLines() {
    FieldSplitter splitter(separator_);
    std::map<std::size_t, std::size_t> lines_of_width;
    for (Line& line : lines_) {
      std::string_view text = line.text;
      const bool comment = StartsLikeComment(text);
      // NumPy writes its header as a comment, whereas "%time" is a name in ROS.
      if (comment && !text.starts_with("%time"))
        text.remove_prefix(std::min(text.find_first_not_of("#%/ "), text.size()));
      for (const std::string_view field : splitter.Split(text)) {
        line.fields.emplace_back(field);
        line.kinds.push_back(KindOf(field));
      }
      if (!comment && std::ranges::count(line.kinds, Kind::kNumber) > 0)
        ++lines_of_width[line.fields.size()];
    }
    std::size_t most = 0;
    for (const auto& [width, count] : lines_of_width) {
      if (count >= most) std::tie(width_, most) = std::pair(width, count);
    }
  }

  void FindNumberColumns() {
    std::vector<int> lead(width_);
    for (const Line& line : lines_) {
      if (line.fields.size() != width_ || StartsLikeComment(line.text)) continue;
      const auto numbers = std::ranges::count(line.kinds, Kind::kNumber);
      numbers_ += numbers;
      words_ += std::ranges::count(line.kinds, Kind::kWord);
      for (std::size_t i = 0; i < width_ && numbers > 0; ++i) {
        if (line.kinds[i] != Kind::kEmpty) lead[i] += line.kinds[i] == Kind::kNumber ? 1 : -1;
      }
    }
    for (std::size_t i = 0; i < width_; ++i) {
      if (lead[i] >= 0) number_columns_.push_back(i);
    }
  }

  [[nodiscard]] std::size_t CountAmongNumbers(const Line& line, Kind kind) const {
    return std::ranges::count_if(number_columns_, [&](std::size_t i) {
      return i < line.kinds.size() && line.kinds[i] == kind;
    });
  }

  [[nodiscard]] bool Fits(const Line& line) const {
    const std::size_t size = line.fields.size();
    if (size >= width_) {
      return std::ranges::all_of(std::span(line.fields).subspan(width_), &std::string::empty);
    }
    // Some loggers end each row with a separator, but not the header.
    return size + 1 == width_ && lines_.size() > first_data_ &&
           lines_[first_data_].fields.back().empty();
  }

  [[nodiscard]] bool IsData(const Line& line) const {
    return !StartsLikeComment(line.text) && !line.fields.empty() &&
           CountAmongNumbers(line, Kind::kNumber) > CountAmongNumbers(line, Kind::kWord);
  }

  [[nodiscard]] bool IsNames(const Line& line) const {
    return Fits(line) && std::ranges::count(line.kinds, Kind::kNumber) == 0 &&
           2 * CountAmongNumbers(line, Kind::kWord) > number_columns_.size();
  }

  // A data frame without names is saved with the header 0,1,2, after a blank for its index.
  static bool IsCounting(const Line& line) {
    const std::size_t first = line.fields[0].empty() ? 1 : 0;
    for (std::size_t i = first; i < line.fields.size(); ++i) {
      if (line.fields[i] != std::to_string(i - first)) return false;
    }
    return line.fields.size() > 2;
  }

  static bool IsUnits(const Line& line) {
    const auto is_unit = [](const std::string& field) {
      return field.empty() || field[0] == '[' || field[0] == '(' ||
             IsOneOf(Lowercase(field),
                     "- % s sec ms us ns min m cm mm km m/s m/s2 m/s^2 rad deg rad/s deg/s rpm hz "
                     "n nm kg v mv a ma pa bar \u00b0 \u00b0c unit units");
    };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(line.fields, is_unit)) >
           line.fields.size();
  }

  // The last line before `end` that is no comment.
  [[nodiscard]] std::optional<std::size_t> Uncommented(std::size_t end) const {
    while (end-- > 0) {
      if (!StartsLikeComment(lines_[end].text)) return end;
    }
    return std::nullopt;
  }

  void FindHeader() {
    if (first_data_ == lines_.size()) return;
    // Rows between the names and the first clean row are data too, and are refused if faulty.
    std::optional<std::size_t> line = Uncommented(first_data_);
    while (line && !IsNames(lines_[*line])) line = Uncommented(*line);
    if (line) {
      header_ = line;
      const std::optional<std::size_t> above = Uncommented(*line);
      if (above && IsNames(lines_[*above]) && IsUnits(lines_[*line])) {
        units_ = std::exchange(header_, above);
      }
    } else if (first_data_ > 0 && Fits(lines_[first_data_ - 1]) &&
               CountAmongNumbers(lines_[first_data_ - 1], Kind::kWord) > 0) {
      header_ = first_data_ - 1;
    } else if (IsCounting(lines_[first_data_])) {
      header_ = first_data_;
    }
  }

  [[nodiscard]] bool UsesDecimalComma() const {
    int lead = 0;
    for (const Line& line : std::span(lines_).subspan(first_data_)) {
      for (std::size_t i = 0; i < line.fields.size(); ++i) {
        const std::string& field = line.fields[i];
        if (line.kinds[i] != Kind::kNumber || LooksGrouped(field) || ParseDate(field)) continue;
        lead += static_cast<int>(std::ranges::count(field, ',') - std::ranges::count(field, '.'));
      }
    }
    return lead > 0;
  }

  std::vector<Line> lines_;
  char separator_;
  std::size_t width_ = 0;
  std::ptrdiff_t numbers_ = 0;
  std::ptrdiff_t words_ = 0;
  std::vector<std::size_t> number_columns_;
  std::size_t first_data_ = 0;
  std::optional<std::size_t> header_;
  std::optional<std::size_t> units_;
};

}  // namespace

CsvLayout FindCsvLayout(const std::string& path) {
  const std::vector<Line> lines = ReadSample(path);
  Reading best(lines, kSeparators[0]);
  for (const char separator : kSeparators.substr(1)) {
    const auto has_it = [&](const Line& line) {
      return line.text.find(separator) != std::string::npos;
    };
    if (std::ranges::none_of(lines, has_it)) continue;
    Reading other(lines, separator);
    if (other.Merit() > best.Merit()) best = std::move(other);
  }
  return best.Layout(path);
}

}  // namespace farstep::internal
