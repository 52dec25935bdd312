// The fast way through the usual row of a table, in which every cell is bare.
#ifndef FARSTEP_IO_PLAIN_ROWS_H_
#define FARSTEP_IO_PLAIN_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_layout.h"
#include "io/source.h"
#include "io/text_records.h"

namespace farstep::internal {

class PlainRowParser {
 public:
  PlainRowParser(const CsvLayout& layout, const Request& request);

  // Fills a table's row if each requested cell is a bare number, no cell has a quote, and the
  // width is right. Otherwise it returns false, and the row must be read the general way.
  // `cells` has kLineSlack spare places.
  bool Parse(const Record& record, double* cells, std::string& label);

 private:
  [[nodiscard]] std::string_view Field(const Record& record, std::size_t column) const;

  const CsvLayout* layout_;
  std::optional<std::size_t> episode_;
  std::vector<std::uint32_t> wanted_;  // Columns, in the order of a row's cells.
  std::vector<std::uint32_t> starts_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_IO_PLAIN_ROWS_H_
