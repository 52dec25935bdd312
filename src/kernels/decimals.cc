#include "kernels/decimals.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/decimals.cc"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file again for each target.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace farstep::internal::HWY_NAMESPACE {
namespace {

constexpr double kUnread = std::numeric_limits<double>::quiet_NaN();

template <class Bytes>
HWY_INLINE std::uint64_t Bits(Bytes tag, hn::Mask<Bytes> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

// One bit for each of 64 characters.
HWY_INLINE std::uint64_t Matches(const char* text, char wanted) {
  const hn::CappedTag<std::uint8_t, 64> bytes;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 64; i += hn::MaxLanes(bytes)) {
    const auto part = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(text + i));
    bits |= Bits(bytes, hn::Eq(part, hn::Set(bytes, static_cast<std::uint8_t>(wanted)))) << i;
  }
  return bits;
}

bool FindFieldsOnTarget(std::string_view line, char separator, std::size_t count,
                        std::uint32_t* starts) {
  std::size_t found = 1;
  starts[0] = 0;
  for (std::size_t at = 0; at < line.size(); at += 64) {
    const std::size_t left = line.size() - at;
    const std::uint64_t inside = left >= 64 ? ~0ULL : (1ULL << left) - 1;
    std::uint64_t bits = Matches(&line[at], separator) & inside;
    std::uint32_t* next = starts + found;
    found += std::popcount(bits);
    if (found > count || (Matches(&line[at], '"') & inside) != 0) return false;
    // Eight at a time, wanted or not, as their number is hard to predict.
    while (bits != 0) {
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k, bits &= bits - 1) *next++ = at + std::countr_zero(bits) + 1;
    }
  }
  starts[found] = line.size() + 1;
  return found == count;
}

constexpr std::size_t kFieldsAtOnce = 64;

#if HWY_TARGET == HWY_SCALAR
void ReadSome(const char* /*line*/, const std::uint32_t* /*starts*/,
              std::span<const std::uint32_t> wanted, double* values) {
  std::fill_n(values, wanted.size(), kUnread);
}
#else
constexpr int kLongest = 16;

struct Shape {
  std::array<std::int8_t, kLongest> order;  // Drops the point, and puts the last digit last.
  std::array<double, 2> divisor;            // Without a minus sign, and with one.
};

// By the size of an unsigned field and the place of its point.
constexpr auto kShapes = [] {
  std::array<std::array<Shape, kLongest + 1>, kLongest + 1> shapes{};
  for (int size = 0; size <= kLongest; ++size) {
    for (int point = 0; point <= size; ++point) {
      Shape& shape = shapes[size][point];
      for (int lane = 0; lane < kLongest; ++lane) {
        const int from = lane + size - kLongest;
        shape.order[lane] =
            static_cast<std::int8_t>(point < size && from <= point ? from - 1 : from);
      }
      double power = 1;
      for (int digit = point + 1; digit < size; ++digit) power *= 10;
      shape.divisor = point == 0 ? std::array{kUnread, kUnread} : std::array{power, -power};
    }
  }
  return shapes;
}();

using Reals = hn::CappedTag<double, 8>;

// The value of each eight digits, by joining neighbours three times (Lemire, 2021). NaN if any is
// no digit.
HWY_INLINE hn::Vec<Reals> JoinDigits(const std::uint8_t* from) {
  const Reals reals;
  const hn::Repartition<std::uint8_t, Reals> ones;
  const hn::Repartition<std::uint16_t, Reals> twos;
  const hn::Repartition<std::uint32_t, Reals> fours;
  const hn::Repartition<std::uint64_t, Reals> eights;
  const auto digits = hn::LoadU(ones, from);
  const auto by_two =
      hn::ShiftRight<8>(hn::Mul(hn::BitCast(twos, digits), hn::Set(twos, 1 + (10 << 8))));
  const auto by_four =
      hn::ShiftRight<16>(hn::Mul(hn::BitCast(fours, by_two), hn::Set(fours, 1 + (100 << 16))));
  const auto by_eight = hn::Add(hn::MulEven(by_four, hn::Set(fours, 10'000)),
                                hn::ShiftRight<32>(hn::BitCast(eights, by_four)));
  // The low bits of 2^52 count in ones.
  const auto unit = hn::Set(reals, 0x1p52);
  const auto value = hn::Sub(hn::Or(hn::BitCast(reals, by_eight), unit), unit);
  const auto excess = hn::BitCast(eights, hn::SaturatedSub(digits, hn::Set(ones, 9)));
  return hn::IfThenElse(hn::RebindMask(reals, hn::Eq(excess, hn::Zero(eights))), value,
                        hn::Set(reals, kUnread));
}

// With a point there are at most 15 digits. They and their power of ten are then exact doubles, so
// one division rounds correctly (Clinger, 1990).
void ReadSome(const char* line, const std::uint32_t* starts, std::span<const std::uint32_t> wanted,
              double* values) {
  const hn::Full128<std::uint8_t> bytes;
  const Reals reals;
  constexpr std::size_t kReals = hn::MaxLanes(reals);
  // Only the last vector's spare lanes are cleared.
  alignas(64) std::array<std::uint8_t, kFieldsAtOnce * kLongest> digits;
  const std::size_t last = (wanted.size() - 1) / kReals * kReals;
  std::fill_n(&digits[last * kLongest], kReals * kLongest, 0);
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    const std::size_t sign = line[starts[wanted[k]]] == '-' ? 1 : 0;
    const std::size_t first = starts[wanted[k]] + sign;
    const std::size_t length = starts[wanted[k] + 1] - 1 - first;
    const std::size_t size = length <= kLongest ? length : 0;
    const auto text = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(line + first));
    const Shape& shape =
        kShapes[size]
               [std::countr_zero(Bits(bytes, hn::Eq(text, hn::Set(bytes, '.'))) | (1U << size))];
    const auto order = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(shape.order.data()));
    hn::Store(hn::TableLookupBytesOr0(hn::Sub(text, hn::Set(bytes, '0')), order), bytes,
              &digits[k * kLongest]);
    values[k] = shape.divisor[sign];
  }
  for (std::size_t k = 0; k < wanted.size(); k += kReals) {
    const auto first = JoinDigits(&digits[k * kLongest]);
    const auto second = JoinDigits(&digits[(k + kReals / 2) * kLongest]);
    const auto whole = hn::MulAdd(hn::ConcatEven(reals, second, first), hn::Set(reals, 1e8),
                                  hn::ConcatOdd(reals, second, first));
    hn::StoreU(hn::Div(whole, hn::LoadU(reals, values + k)), reals, values + k);
  }
}
#endif

void ReadDecimalsOnTarget(const char* line, const std::uint32_t* starts,
                          std::span<const std::uint32_t> wanted, double* values) {
  for (std::size_t k = 0; k < wanted.size(); k += kFieldsAtOnce)
    ReadSome(line, starts, wanted.subspan(k, std::min(kFieldsAtOnce, wanted.size() - k)),
             values + k);
}

}  // namespace
}  // namespace farstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace farstep::internal {

HWY_EXPORT(FindFieldsOnTarget);
HWY_EXPORT(ReadDecimalsOnTarget);

bool FindFields(std::string_view line, char separator, std::size_t count, std::uint32_t* starts) {
  return HWY_DYNAMIC_DISPATCH(FindFieldsOnTarget)(line, separator, count, starts);
}

void ReadDecimals(std::string_view line, const std::uint32_t* starts,
                  std::span<const std::uint32_t> wanted, double* values) {
  HWY_DYNAMIC_DISPATCH(ReadDecimalsOnTarget)(line.begin(), starts, wanted, values);
}

}  // namespace farstep::internal
#endif
