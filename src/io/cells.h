// Reading the text of one cell.
#ifndef FARSTEP_IO_CELLS_H_
#define FARSTEP_IO_CELLS_H_

#include <optional>
#include <string>
#include <string_view>

namespace farstep::internal {

// A number, true or false, or NaN for a blank and for words such as "n/a". Either decimal mark is
// read, except that in "1,234" and "1.234" it must be the one that `decimal_comma` names.
std::optional<double> ParseNumber(std::string_view cell, bool decimal_comma);

// Whether the cell could be a whole number with one thousands mark.
bool LooksGrouped(std::string_view cell);

// Seconds since 1970 for a date with an optional time and zone, or since midnight for a time.
std::optional<double> ParseDate(std::string_view cell);

// Refuses a cell that could not be read, saying why.
[[noreturn]] void RefuseCell(const std::string& place, std::string_view column,
                             std::string_view cell, bool is_time);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_CELLS_H_
