#include "io/npy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "io/messages.h"
#include "io/names.h"
#include "io/size_limits.h"
#include "io/table.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kLongestHeaderBytes = 1 << 20;

template <class Stored>
double Decode(const char* bytes) {
  Stored value{};
  std::memcpy(&value, bytes, sizeof(value));
  return static_cast<double>(value);
}

double DecodeHalf(const char* bytes) {
  const auto bits = static_cast<unsigned>(Decode<std::uint16_t>(bytes));
  const int exponent = static_cast<int>((bits >> 10) & 31);
  const unsigned fraction = bits & 1023;
  if (exponent == 31) return kBlank;
  const double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

struct NumberType {
  std::string_view code;
  std::size_t bytes;
  double (*decode)(const char*);
};

template <class Stored>
constexpr NumberType Type(std::string_view code) {
  return {.code = code, .bytes = sizeof(Stored), .decode = Decode<Stored>};
}

constexpr std::array kNumberTypes = {Type<double>("f8"),
                                     Type<float>("f4"),
                                     NumberType{.code = "f2", .bytes = 2, .decode = DecodeHalf},
                                     Type<long double>(sizeof(long double) == 16 ? "f16" : "f8"),
                                     Type<std::int64_t>("i8"),
                                     Type<std::int32_t>("i4"),
                                     Type<std::int16_t>("i2"),
                                     Type<std::int8_t>("i1"),
                                     Type<std::uint64_t>("u8"),
                                     Type<std::uint32_t>("u4"),
                                     Type<std::uint16_t>("u2"),
                                     Type<std::uint8_t>("u1"),
                                     Type<std::uint8_t>("b1"),
                                     Type<std::int64_t>("M8")};

const NumberType* FindType(std::string_view type) {
  if (type.empty()) return nullptr;
  const auto* found =
      std::ranges::find(kNumberTypes, type.substr(1, type.find('[') - 1), &NumberType::code);
  return found == kNumberTypes.end() ? nullptr : found;
}

// The text after "'key':" in the header's dictionary.
std::string_view ValueOf(const std::string& file, std::string_view dictionary,
                         std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.rfind(key));
  if (colon == std::string_view::npos)
    RefuseDamaged(file, fmt::format("its NPY header has no {}", key));
  return Trimmed(dictionary.substr(colon + 1));
}

std::vector<std::size_t> ParseShape(const std::string& file, std::string_view text) {
  std::vector<std::size_t> shape;
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos)
    RefuseDamaged(file, "its shape is no tuple");
  // Python 2 wrote sizes as "3L".
  for (text = text.substr(1, close - 1); !(text = Trimmed(text, " ,L")).empty();) {
    const auto [stop, error] =
        std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc()) RefuseDamaged(file, "its shape holds no sizes");
    text.remove_prefix(stop - text.data());
  }
  return shape;
}

}  // namespace

NpyHeader ReadNpyHeader(const std::string& file, const ByteReader& read, std::size_t size) {
  std::string text(8, '\0');
  read(text.data(), text.size());
  if (!text.starts_with("\x93NUMPY") || text[6] < 1 || text[6] > 3) {
    RefuseDamaged(file, "it does not start like an NPY file of version 1 to 3");
  }
  std::array<char, 4> digits{};
  const std::size_t length_bytes = text[6] == 1 ? 2 : 4;
  read(digits.data(), length_bytes);
  std::size_t length = 0;
  for (std::size_t i = 0; i < length_bytes; ++i)
    length |= std::size_t{static_cast<unsigned char>(digits[i])} << (8 * i);
  const std::size_t data_start = text.size() + length_bytes + length;
  if (length > kLongestHeaderBytes || data_start > size)
    RefuseDamaged(file, "its NPY header is too long");
  text.resize(length);
  read(text.data(), length);

  const std::string_view type = ValueOf(file, text, "descr");
  const std::string_view order = ValueOf(file, text, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False"))
    RefuseDamaged(file, "its order is unknown");
  NpyHeader header{.type = type.empty() || type[0] == '['
                               ? "record"
                               : std::string(type.substr(1, type.find(type[0], 1) - 1)),
                   .fortran_order = order.starts_with("True"),
                   .shape = ParseShape(file, ValueOf(file, text, "shape"))};
  const NumberType* number = FindType(header.type);
  if (number == nullptr) return header;
  header.item_bytes = number->bytes;
  const std::size_t room = (size - data_start) / header.item_bytes;
  if (std::ranges::count(header.shape, 0) > 0) header.count = 0;
  for (const std::size_t extent : header.shape) {
    if (header.count > 0 && extent > room / header.count)
      RefuseDamaged(file, "it holds fewer numbers than its header says");
    header.count *= extent;
  }
  if (header.count != room) {
    Refuse("\"{}\" holds {} numbers, but its header says {}. Save one array to a file.", file, room,
           header.count);
  }
  return header;
}

std::vector<double> ReadNpyData(const std::string& file, const ByteReader& read,
                                const NpyHeader& header) {
  constexpr std::size_t kBlockItems = 1 << 13;
  CheckValueCount(file, header.count, 1);
  const NumberType& type = *FindType(header.type);
  const bool swap = header.type[0] == (std::endian::native == std::endian::little ? '>' : '<');
  std::vector<double> numbers;
  std::vector<char> block(kBlockItems * type.bytes);
  numbers.reserve(header.count);
  while (numbers.size() < header.count) {
    const std::size_t bytes = std::min(kBlockItems, header.count - numbers.size()) * type.bytes;
    read(block.data(), bytes);
    for (char* item = block.data(); item != block.data() + bytes; item += type.bytes) {
      if (swap) std::reverse(item, item + type.bytes);
      numbers.push_back(type.decode(item));
    }
  }
  return numbers;
}

}  // namespace farstep::internal
