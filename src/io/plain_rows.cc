#include "io/plain_rows.h"

#include <algorithm>
#include <charconv>

#include "io/names.h"

namespace farstep::internal {

PlainRowParser::PlainRowParser(const CsvLayout& layout, const Request& request)
    : separator_(layout.separator),
      applies_(layout.separator != ' ' && !layout.decimal_comma),
      episode_(request.episode),
      slots_(layout.columns.size()) {
  std::size_t slot = 0;
  for (const Wanted& wanted : request.NumbersAndTime()) {
    applies_ = applies_ && !slots_[wanted.column] && wanted.column != episode_;
    slots_[wanted.column] = slot++;
  }
}

bool PlainRowParser::Parse(std::string_view record, double* cells, std::string& label) const {
  if (!applies_ || record.find('"') != std::string_view::npos) return false;
  const char* at = record.data();
  const char* const end = at + record.size();
  for (std::size_t column = 0; column < slots_.size(); ++column) {
    if (column > 0) {
      if (at == end || *at != separator_) return false;
      ++at;
    }
    if (const std::optional<std::size_t>& slot = slots_[column]) {
      const auto [stop, error] = std::from_chars(at, end, cells[*slot]);
      if (error != std::errc()) return false;
      at = stop;
    } else {
      const char* const stop = std::find(at, end, separator_);
      if (column == episode_) label = Trimmed({at, stop});
      at = stop;
    }
  }
  return at == end;
}

}  // namespace farstep::internal
