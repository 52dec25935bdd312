#include "io/plain_rows.h"

#include <charconv>
#include <cmath>

#include "io/names.h"
#include "kernels/decimals.h"

namespace farstep::internal {

PlainRowParser::PlainRowParser(const CsvLayout& layout, const Request& request)
    : layout_(&layout), episode_(request.episode), starts_(layout.columns.size() + kLineSlack) {
  for (const Wanted& wanted : request.NumbersAndTime()) wanted_.push_back(wanted.column);
}

std::string_view PlainRowParser::Field(const Record& record, std::size_t column) const {
  return record.text.substr(starts_[column], starts_[column + 1] - starts_[column] - 1);
}

bool PlainRowParser::Parse(const Record& record, double* cells, std::string& label) {
  const CsvLayout& layout = *layout_;
  if (layout.separator == ' ' || layout.decimal_comma || record.line < layout.first_data_line ||
      StartsLikeComment(record.text) || record.text == layout.header_text ||
      !FindFields(record.text, layout.separator, layout.columns.size(), starts_.data())) {
    return false;
  }
  ReadDecimals(record.text, starts_.data(), wanted_, cells);
  for (std::size_t k = 0; k < wanted_.size(); ++k) {
    if (!std::isnan(cells[k])) continue;
    const std::string_view field = Field(record, wanted_[k]);
    const auto [stop, error] = std::from_chars(field.begin(), field.end(), cells[k]);
    if (error != std::errc() || stop != field.end()) return false;
  }
  if (episode_) label = Trimmed(Field(record, *episode_));
  return true;
}

}  // namespace farstep::internal
