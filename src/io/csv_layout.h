// Telling from a table's first lines how it was saved.
#ifndef FARSTEP_IO_CSV_LAYOUT_H_
#define FARSTEP_IO_CSV_LAYOUT_H_

#include <cstddef>
#include <string>
#include <vector>

namespace farstep::internal {

struct CsvLayout {
  char separator = ',';
  bool decimal_comma = false;
  bool has_header = false;
  std::vector<std::string> columns;  // "column1" and so on where the file gives no name.
  std::vector<std::string> units;    // From a row below the header, or empty.
  std::string header_text;
  std::size_t header_line = 0;
  std::size_t first_data_line = 0;
  bool skips_title = false;  // Whether more than comments and blanks stand above the header.
};

CsvLayout FindCsvLayout(const std::string& path);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_CSV_LAYOUT_H_
