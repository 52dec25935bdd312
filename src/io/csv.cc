#include "io/csv.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <utility>

#include "base/team.h"
#include "io/cells.h"
#include "io/clock.h"
#include "io/csv_fields.h"
#include "io/csv_layout.h"
#include "io/names.h"
#include "io/plain_rows.h"
#include "io/text_records.h"
#include "kernels/decimals.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{2} << 20;
constexpr std::size_t kRecordsPerTask = 512;

enum class Outcome : std::uint8_t { kRow, kDatedRow, kBreak, kComment, kFault };

struct Parsed {
  Outcome outcome = Outcome::kComment;
  bool finite = false;
  std::string label;
};

// Reads blocks of records in parallel, and then appends their rows in order.
class CsvReader {
 public:
  CsvReader(const std::string& path, const CsvLayout& layout, const Request& request, Notes& notes)
      : layout_(layout), request_(request), notes_(notes), table_(request.EmptyTable(path)) {
    table_.row_noun = "line";
    table_.finite = true;
    if (request.time && *request.time < layout.units.size()) {
      table_.time_unit = TimeUnitNamed(Trimmed(layout.units[*request.time], "[]() "));
    }
    blank_rows_count_ = !request.time && !request.episode &&
                        std::ranges::all_of(request.numbers, &Wanted::may_be_unread);
  }

  Table Read() && {
    RecordReader reader(table_.file, std::string(1, layout_.separator));
    Team team(request_.threads);
    std::error_code ignored;
    const std::size_t block = std::clamp<std::size_t>(
        std::filesystem::file_size(table_.file, ignored), 1 << 16, kBlockBytes);
    std::span<const Record> next = reader.Next(block);
    while (!next.empty()) {
      const std::span<const Record> records = next;
      std::function<void()> read_ahead = [&] { next = reader.Next(block); };
      // Short lines would otherwise claim many rows each before any is found wanting.
      const std::size_t batch =
          std::max<std::size_t>(kRecordsPerTask, kBlockBytes / table_.rows.width());
      for (std::size_t start = 0; start < records.size(); start += batch) {
        ReadBatch(records.subspan(start, std::min(batch, records.size() - start)), team,
                  std::exchange(read_ahead, [] {}));
      }
    }
    if (fault_) {
      notes_.CountFault("A cut-off last line was dropped", [&] { return fault_place_; });
    }
    // Line ends that were translated twice leave a blank line after every row.
    if (table_.breaks.size() > 1 && table_.breaks.size() + 1 >= table_.rows.size())
      table_.breaks.clear();
    return std::move(table_);
  }

 private:
  // `meanwhile` runs as the first task.
  void ReadBatch(std::span<const Record> records, Team& team,
                 const std::function<void()>& meanwhile) {
    const std::size_t first = table_.rows.size();
    table_.Resize(first + records.size());
    parsed_.resize(std::max(parsed_.size(), records.size()));
    team.For(1 + (records.size() + kRecordsPerTask - 1) / kRecordsPerTask, [&](std::size_t task,
                                                                               std::size_t) {
      if (task-- == 0) {
        meanwhile();
        return;
      }
      const std::size_t begin = task * kRecordsPerTask;
      ParseRecords(records, begin, std::min(records.size(), begin + kRecordsPerTask), first);
    });
    std::size_t row = first;
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (!Accept(records[i], parsed_[i], row)) continue;
      if (row != first + i) table_.CopyRow(row, table_, first + i);
      table_.finite &= parsed_[i].finite;
      ++row;
    }
    table_.Resize(row);
  }

  void ParseRecords(std::span<const Record> records, std::size_t begin, std::size_t end,
                    std::size_t first_row) {
    FieldSplitter splitter(layout_.separator);
    PlainRowParser plain(layout_, request_);
    const std::size_t width = table_.rows.width();
    std::vector<double> cells(width + 1 + kLineSlack);
    for (std::size_t i = begin; i < end; ++i) {
      parsed_[i].outcome = plain.Parse(records[i], cells.data(), parsed_[i].label)
                               ? Outcome::kRow
                               : Parse(records[i], splitter, cells.data(), parsed_[i].label, false);
      double* const row = table_.rows[first_row + i];
      bool finite = true;
      for (std::size_t c = 0; c < width; ++c) finite &= std::isfinite(row[c] = cells[c]);
      parsed_[i].finite = finite;
      if (table_.timed) *table_.times[first_row + i] = cells[width];
    }
  }

  // Whether the record becomes `row`.
  bool Accept(const Record& record, const Parsed& parsed, std::size_t row) {
    if (parsed.outcome == Outcome::kComment) return false;
    if (parsed.outcome == Outcome::kBreak) {
      if (row > 0 && (table_.breaks.empty() || table_.breaks.back() != row))
        table_.breaks.push_back(row);
      return false;
    }
    if (fault_) std::rethrow_exception(fault_);
    if (parsed.outcome == Outcome::kFault) {
      HoldFault(record, row);
      return false;
    }
    if (parsed.outcome == Outcome::kDatedRow) table_.time_unit = 1;
    table_.numbers.Set(row, record.line);
    if (request_.episode) table_.SetLabel(row, parsed.label);
    if (!record.ended && UsesLastColumn()) {
      notes_.Count("The last line has no line end, so check that its last number is whole",
                   [&] { return Place(record); });
    }
    return true;
  }

  // A fault is forgiven if the line looks cut off and no row follows it.
  void HoldFault(const Record& record, std::size_t row) {
    FieldSplitter splitter(layout_.separator);
    std::vector<double> cells(table_.rows.width() + 1);
    std::string label;
    try {
      Parse(record, splitter, cells.data(), label, true);
    } catch (const std::runtime_error&) {
      const std::size_t fields = splitter.Split(record.text).size();
      const std::size_t width = layout_.columns.size();
      if (row == 0 || fields > width || (record.ended && fields == width)) throw;
      fault_ = std::current_exception();
      fault_place_ = Place(record);
    }
  }

  [[nodiscard]] bool UsesLastColumn() const {
    return std::ranges::count(request_.numbers, layout_.columns.size() - 1, &Wanted::column) > 0;
  }

  [[nodiscard]] std::string Place(const Record& record) const {
    return fmt::format("{}, line {}", table_.file, record.line);
  }

  [[nodiscard]] std::optional<Outcome> Skipped(const Record& record,
                                               std::span<const std::string_view> fields) const {
    if (std::ranges::all_of(fields, &std::string_view::empty)) {
      if (!blank_rows_count_ || fields.size() != layout_.columns.size()) return Outcome::kBreak;
    } else if (record.text == layout_.header_text) {
      return Outcome::kBreak;
    }
    // A row that starts with "#N/A" or the label "#3" is no comment.
    const auto is_number = [&](std::string_view field) {
      return !std::isnan(ParseNumber(field, layout_.decimal_comma).value_or(kBlank));
    };
    if (StartsLikeComment(record.text) &&
        (fields.size() != layout_.columns.size() || fields[0].size() == 1 ||
         std::ranges::none_of(fields, is_number))) {
      return Outcome::kComment;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool HasRightWidth(std::span<const std::string_view> fields) const {
    const std::size_t width = layout_.columns.size();
    return fields.size() >= width &&
           std::ranges::all_of(fields.subspan(width), &std::string_view::empty);
  }

  // With `explain`, a fault is thrown. The tasks leave that to one thread, so the first one wins.
  Outcome Parse(const Record& record, FieldSplitter& splitter, double* cells, std::string& label,
                bool explain) const {
    if (record.line < layout_.first_data_line) return Outcome::kComment;
    const std::vector<std::string_view>& fields = splitter.Split(record.text);
    if (const std::optional<Outcome> skipped = Skipped(record, fields)) return *skipped;
    if (!HasRightWidth(fields)) {
      if (!explain) return Outcome::kFault;
      Refuse(
          "{} has {} fields, but the table has {} columns. Correct or remove the line, and save "
          "numbers without thousands marks.",
          Place(record), fields.size(), layout_.columns.size());
    }
    const auto fault = [&](std::size_t column, bool is_time) {
      if (explain) RefuseCell(Place(record), layout_.columns[column], fields[column], is_time);
      return Outcome::kFault;
    };
    for (const Wanted& wanted : request_.numbers) {
      const std::optional<double> number =
          ParseNumber(fields[wanted.column], layout_.decimal_comma);
      if (!number && !wanted.may_be_unread) return fault(wanted.column, false);
      *cells++ = number.value_or(kText);
    }
    if (request_.episode) label = fields[*request_.episode];
    if (!request_.time) return Outcome::kRow;
    const std::optional<double> number = ParseNumber(fields[*request_.time], layout_.decimal_comma);
    const std::optional<double> time = number ? number : ParseDate(fields[*request_.time]);
    if (!time) return fault(*request_.time, true);
    *cells = *time;
    return number ? Outcome::kRow : Outcome::kDatedRow;
  }

  const CsvLayout& layout_;
  const Request& request_;
  Notes& notes_;
  Table table_;
  bool blank_rows_count_ = false;  // Nothing else marks the rows that are to be forecast.
  std::vector<Parsed> parsed_;
  std::exception_ptr fault_;
  std::string fault_place_;
};

class CsvSource : public Source {
 public:
  explicit CsvSource(const std::string& path)
      : layout_(FindCsvLayout(path)), header_{.file = path, .columns = layout_.columns} {}

  [[nodiscard]] const Header& header() const override { return header_; }

  [[nodiscard]] Table Read(const Request& request, Notes& notes) const override {
    const auto file = [&] { return header_.file; };
    if (!layout_.has_header)
      notes.Count("No header was found, so the columns are column1, column2 and so on", file);
    if (layout_.skips_title) notes.Count("Lines above the table were skipped", file);
    if (!layout_.units.empty()) notes.Count("The row below the header was read as units", file);
    if (layout_.decimal_comma) notes.Count("Commas were read as decimal marks", file);
    return CsvReader(header_.file, layout_, request, notes).Read();
  }

 private:
  CsvLayout layout_;
  Header header_;
};

}  // namespace

std::unique_ptr<Source> OpenCsv(const std::string& path) {
  return std::make_unique<CsvSource>(path);
}

}  // namespace farstep::internal
