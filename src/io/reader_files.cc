#include "io/reader_files.h"

#include <utility>

#include "io/arrays.h"

namespace farstep::internal {
namespace {

class ReaderSource : public Source {
 public:
  ReaderSource(const std::string& file, ReaderTable table) : table_(std::move(table)) {
    Header header{.file = file};
    if (!table_.topic.empty()) {
      header.file += ':' + table_.topic;
      header.topic_of = file;
    }
    std::vector<Array> arrays;
    for (const ReaderColumn& column : table_.columns) {
      Array& array = arrays.emplace_back(Array{.name = column.name, .rows = table_.rows});
      if (!column.numbers) {
        CheckRows(file, column, column.text.size());
        array.text = column.text;
        continue;
      }
      array.read = [this, &column, file](std::vector<double>& storage) {
        storage = column.numbers();
        CheckRows(file, column, storage.size());
        return std::span<const double>(storage);
      };
    }
    arrays_ = SourceOfArrays(std::move(header), std::move(arrays));
  }

  [[nodiscard]] const Header& header() const override { return arrays_->header(); }
  [[nodiscard]] Table Read(const Request& request, Notes& notes) const override {
    return arrays_->Read(request, notes);
  }

 private:
  void CheckRows(const std::string& file, const ReaderColumn& column, std::size_t rows) const {
    if (rows == table_.rows) return;
    RefuseDamaged(file, fmt::format("column {} has {} rows, and its table {}", Quoted(column.name),
                                    rows, table_.rows));
  }

  ReaderTable table_;
  std::unique_ptr<Source> arrays_;
};

}  // namespace

Sources OpenWithReader(const std::string& file, std::string_view ending, const Reader& reader) {
  if (!reader) {
    const char* log_extra = ending == ".ulg" ? "ulog" : "ros";
    Refuse(
        "\"{0}\" is read by farstep's Python package. Install it with the {1} extra, as in pip "
        "install 'farstep[{1}]', and use its farstep command.",
        file, ending == ".parquet" ? "parquet" : log_extra);
  }
  Sources sources;
  for (ReaderTable& table : reader(file)) {
    if (table.rows == 0 || table.columns.empty()) continue;
    sources.push_back(std::make_unique<ReaderSource>(file, std::move(table)));
  }
  if (sources.empty()) Refuse("\"{}\" has no rows of numbers. Leave it out.", file);
  return sources;
}

}  // namespace farstep::internal
