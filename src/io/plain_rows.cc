#include "io/plain_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "io/names.h"

namespace farstep::internal {
namespace {

constexpr auto kPowers = [] {
  std::array<std::int64_t, 16> powers{1};
  for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = 10 * powers[k - 1];
  return powers;
}();

// Appends up to eight digits to `whole` by pairing neighbours three times (Lemire, 2021), and gives
// their count. It has no branch, as the count is hard to predict. Eight bytes must be readable.
std::size_t AppendDigits(const char* at, std::uint64_t& whole) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, 8);
  word ^= 0x3030'3030'3030'3030;
  const int count =
      std::countr_zero((word | (word + 0x0606'0606'0606'0606)) & 0xf0f0'f0f0'f0f0'f0f0) / 8;
  word = (word << (32 - 4 * count)) << (32 - 4 * count);
  word = (word * (1 + (10 << 8)) >> 8) & 0x00ff'00ff'00ff'00ff;
  word = (word * (1 + (100 << 16)) >> 16) & 0x0000'ffff'0000'ffff;
  whole = whole * kPowers[count] + (word * (1 + (10'000ULL << 32)) >> 32);
  return count;
}

// Gives the end of the number, or null. Up to 15 digits and their power of ten are both exact
// doubles, so one division rounds correctly (Clinger, 1990), and is faster than from_chars.
const char* ReadNumber(const char* begin, const char* end, double& value) {
  static constexpr auto kDivisors = [] {
    std::array<std::array<double, 2>, kPowers.size()> by_sign{};
    for (std::size_t k = 0; k < kPowers.size(); ++k) {
      by_sign[k] = {static_cast<double>(kPowers[k]), -static_cast<double>(kPowers[k])};
    }
    return by_sign;
  }();
  if (begin == end) return nullptr;
  const std::size_t negative = *begin == '-' ? 1 : 0;
  const char* at = begin + negative;
  std::uint64_t whole = 0;
  const auto read_digits = [&] {
    for (; at != end && IsDigit(*at); ++at) whole = (10 * whole) + (*at - '0');
  };
  if (end - at > 1 && at[1] == '.' && IsDigit(*at)) {
    whole = *at++ - '0';
  } else {
    read_digits();
  }
  const std::size_t units = at - begin - negative;
  std::size_t decimals = 0;
  if (at != end && *at == '.') {
    const char* const first = ++at;
    if (end - at < 16) {
      read_digits();
    } else {
      const std::size_t count = AppendDigits(first, whole);
      at = count < 8 ? first + count : first + 8 + AppendDigits(first + 8, whole);
    }
    decimals = at - first;
  }
  if (units > 0 && units + decimals < kPowers.size() && (at == end || (*at != 'e' && *at != 'E'))) {
    value = static_cast<double>(static_cast<std::int64_t>(whole)) / kDivisors[decimals][negative];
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
  if (!applies_) return false;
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
      if (std::find(at, stop, '"') != stop) return false;
      if (column == episode_) label = Trimmed({at, stop});
      at = stop;
    }
  }
  return at == end;
}

}  // namespace farstep::internal
