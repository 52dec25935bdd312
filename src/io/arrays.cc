#include "io/arrays.h"

#include <algorithm>
#include <cmath>

#include "io/cells.h"
#include "io/names.h"
#include "io/size_limits.h"

namespace farstep::internal {
namespace {

// Arrays beyond this width are images or lie on their side.
constexpr std::size_t kWidestArray = 10'000;

class ArraySource : public Source {
 public:
  ArraySource(Header header, std::vector<Array> arrays)
      : header_(std::move(header)), arrays_(std::move(arrays)) {
    const bool has_series =
        std::ranges::any_of(arrays_, [](const Array& array) { return array.rows > 2; });
    for (const Array& array : arrays_) {
      if (has_series && array.rows == 1 && array.width == 1) {
        ReadStep(array);
      } else if (array.width > kWidestArray) {
        header_.unreadable.push_back(
            {.name = array.name,
             .reason = fmt::format("has {} columns, and the limit for an array is {} (save it with "
                                   "time along its first axis)",
                                   array.width, kWidestArray)});
      } else {
        AddColumns(array);
      }
    }
  }

  [[nodiscard]] const Header& header() const override { return header_; }

  [[nodiscard]] Table Read(const Request& request, Notes& notes) const override {
    const std::vector<Wanted> wanted = request.NumbersAndTime();
    Table table = request.EmptyTable(
        header_.episode.empty() ? header_.file : header_.file + ", " + header_.episode);
    const std::size_t rows = CountRows(wanted, table.file);
    table.Resize(rows);
    for (const Array& array : arrays_) Copy(array, wanted, table, notes);
    if (request.episode) ReadLabels(elements_[*request.episode], table);
    return table;
  }

 private:
  struct Element {
    const Array* array;
    std::size_t index;
  };

  void AddColumns(const Array& array) {
    CheckColumnCount(header_.file, elements_.size() + array.width);
    for (std::size_t i = 0; i < array.width; ++i) {
      header_.columns.push_back(array.width == 1 ? array.name : ElementName(array.name, i));
      elements_.push_back({.array = &array, .index = i});
    }
  }

  void ReadStep(const Array& scalar) {
    const std::string name = Lowercase(scalar.name);
    if (!scalar.read || !IsOneOf(name, "ts dt fs")) return;
    std::vector<double> storage;
    const double value = scalar.read(storage)[0];
    if (std::isnormal(value) && value > 0) header_.step = name == "fs" ? 1 / value : value;
  }

  // The state may have one row more than the rest: the one that the last action led to.
  [[nodiscard]] std::size_t CountRows(const std::vector<Wanted>& wanted,
                                      const std::string& file) const {
    const auto array_of = [&](const Wanted& one) -> const Array& {
      return *elements_[one.column].array;
    };
    const Array& longest = array_of(
        std::ranges::max(wanted, {}, [&](const Wanted& one) { return array_of(one).rows; }));
    for (const Wanted& one : wanted) {
      const Array& array = array_of(one);
      if (!one.may_be_unread && array.rows + (one.is_state ? 0 : 1) < longest.rows) {
        Refuse(
            "{}: {} has {} rows, but {} has {}. Select arrays of one length, with time along the "
            "first axis; the state may have one row more.",
            file, Quoted(array.name), array.rows, Quoted(longest.name), longest.rows);
      }
    }
    return longest.rows;
  }

  void Copy(const Array& array, const std::vector<Wanted>& wanted, Table& table,
            Notes& notes) const {
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
      if (elements_[wanted[slot].column].array == &array) slots.push_back(slot);
    }
    if (slots.empty()) return;
    if (array.width > array.rows) {
      notes.Add(
          fmt::format("{} has more columns than rows; check that time runs along its first axis.",
                      Quoted(array.name)));
    }
    std::vector<double> storage;
    const std::span<const double> numbers = array.read ? array.read(storage) : storage;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      for (const std::size_t slot : slots) {
        double& cell = table.Cell(row, slot);
        if (row >= array.rows) {
          cell = kBlank;
        } else if (array.read) {
          cell = numbers[(row * array.row_stride) +
                         (elements_[wanted[slot].column].index * array.column_stride)];
        } else {
          cell =
              ParseText(array, row, wanted[slot], table.timed && slot + 1 == wanted.size(), table);
        }
      }
    }
  }

  static double ParseText(const Array& array, std::size_t row, const Wanted& wanted, bool is_time,
                          Table& table) {
    const std::string& cell = array.text[row];
    if (const std::optional<double> number = ParseNumber(cell, false)) return *number;
    if (const std::optional<double> date = ParseDate(cell); date && is_time) {
      table.time_unit = 1;
      return *date;
    }
    if (!wanted.may_be_unread) RefuseCell(table.Place(row), array.name, cell, is_time);
    return kText;
  }

  static void ReadLabels(const Element& element, Table& table) {
    const Array& array = *element.array;
    if (array.rows != table.rows.size() && array.rows + 1 != table.rows.size()) {
      Refuse(
          "{}: the episode column {} has {} rows, but the state has {}. Label every row, or give "
          "--episode none.",
          table.file, Quoted(array.name), array.rows, table.rows.size());
    }
    std::vector<double> storage;
    const std::span<const double> numbers = array.read ? array.read(storage) : storage;
    double before = kBlank;
    for (std::size_t row = 0; row < array.rows; ++row) {
      if (!array.read) {
        table.SetLabel(row, array.text[row]);
        continue;
      }
      const double label =
          numbers[(row * array.row_stride) + (element.index * array.column_stride)];
      if (label != before) table.SetLabel(row, std::isnan(label) ? "" : fmt::format("{}", label));
      before = label;
    }
  }

  Header header_;
  std::vector<Array> arrays_;
  std::vector<Element> elements_;  // One for each column.
};

Array ViewOf(const Column& column) {
  if (column.stride == 0 || (!column.numbers.empty() && !column.text.empty())) {
    Refuse<std::invalid_argument>(
        "Column {} needs either text, or numbers with a stride of 1 or more.", Quoted(column.name));
  }
  if (!column.text.empty())
    return {.name = column.name, .rows = column.text.size(), .text = column.text};
  return {.name = column.name,
          .rows = column.numbers.empty() ? 0 : ((column.numbers.size() - 1) / column.stride) + 1,
          .row_stride = column.stride,
          .read = [numbers = column.numbers](std::vector<double>&) { return numbers; }};
}

}  // namespace

std::unique_ptr<Source> SourceOfArrays(Header header, std::vector<Array> arrays) {
  return std::make_unique<ArraySource>(std::move(header), std::move(arrays));
}

Sources SourcesInMemory(const std::vector<NamedColumns>& tables) {
  Sources sources;
  for (const NamedColumns& table : tables) {
    std::vector<Array> arrays;
    std::ranges::transform(table.columns, std::back_inserter(arrays), ViewOf);
    sources.push_back(SourceOfArrays(
        {.file = table.name.empty() ? fmt::format("table{}", sources.size()) : table.name},
        std::move(arrays)));
  }
  return sources;
}

}  // namespace farstep::internal
