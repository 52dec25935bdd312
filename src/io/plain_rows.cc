#include "io/plain_rows.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "io/names.h"

namespace farstep::internal {
namespace {

// Gives the end of the number, or null. Up to 15 digits and their power of ten are both exact
// doubles, so one division rounds correctly (Clinger, 1990), and is faster than from_chars.
const char* ReadNumber(const char* begin, const char* end, double& value) {
  static constexpr std::array kPowers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  static constexpr std::array kSigns = {1.0, -1.0};
  if (begin == end) return nullptr;
  const std::size_t negative = *begin == '-' ? 1 : 0;
  const char* at = begin + negative;
  std::uint64_t whole = 0;
  const auto read_digits = [&](bool many) {
    const char* const first = at;
    // Eight digits at once, by pairing neighbours three times (Lemire, 2021).
    if (std::uint64_t word = 0; many && end - at >= 8) {
      std::memcpy(&word, at, 8);
      word ^= 0x3030'3030'3030'3030;
      if (((word | (word + 0x0606'0606'0606'0606)) & 0xf0f0'f0f0'f0f0'f0f0) == 0) {
        word = (word * 10 + (word >> 8)) & 0x00ff'00ff'00ff'00ff;
        word = (word * 100 + (word >> 16)) & 0x0000'ffff'0000'ffff;
        whole = whole * 100'000'000 + ((word * 10'000 + (word >> 32)) & 0xffff'ffff);
        at += 8;
      }
    }
    for (; at != end && IsDigit(*at); ++at) whole = (10 * whole) + (*at - '0');
    return static_cast<std::size_t>(at - first);
  };
  const std::size_t units = read_digits(/*many=*/false);
  std::size_t decimals = 0;
  if (at != end && *at == '.') {
    ++at;
    decimals = read_digits(/*many=*/true);
  }
  if (units > 0 && units + decimals < kPowers.size() && (at == end || (*at != 'e' && *at != 'E'))) {
    value = kSigns[negative] * static_cast<double>(static_cast<std::int64_t>(whole)) /
            kPowers[decimals];
    return at;
  }
  const auto [stop, error] = std::from_chars(begin, end, value);
  return error == std::errc() ? stop : nullptr;
}

}  // namespace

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
      at = ReadNumber(at, end, cells[*slot]);
      if (at == nullptr) return false;
    } else {
      const char* const stop = std::find(at, end, separator_);
      if (column == episode_) label = Trimmed({at, stop});
      at = stop;
    }
  }
  return at == end;
}

}  // namespace farstep::internal
