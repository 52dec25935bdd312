// The fast way through the usual row of a table, which takes half the time of splitting it first.
#ifndef FARSTEP_IO_PLAIN_ROWS_H_
#define FARSTEP_IO_PLAIN_ROWS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_layout.h"
#include "io/source.h"

namespace farstep::internal {

class PlainRowParser {
 public:
  PlainRowParser(const CsvLayout& layout, const Request& request);

  // Fills a table's row if each requested cell is a bare number, no cell has a quote, and the
  // width is right. Otherwise it returns false, and the row must be read the general way.
  bool Parse(std::string_view record, double* cells, std::string& label) const;

 private:
  char separator_;
  bool applies_;
  std::optional<std::size_t> episode_;
  std::vector<std::optional<std::size_t>> slots_;  // Each column's place in the row.
};

}  // namespace farstep::internal

#endif  // FARSTEP_IO_PLAIN_ROWS_H_
