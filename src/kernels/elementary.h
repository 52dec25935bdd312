// Elementary functions without branches or calls, so that a loop over lanes vectorises.
#ifndef FARSTEP_KERNELS_ELEMENTARY_H_
#define FARSTEP_KERNELS_ELEMENTARY_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <numbers>

// Before a loop whose lanes do not read each other's results.
#ifdef __clang__
#define FARSTEP_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define FARSTEP_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace farstep::internal {

// Adding it leaves the nearest integer in the low bits.
inline constexpr double kRoundingShift = 0x1.8p52;

// The sum of x^k / (kFirst + k * kStride)! over k < kTerms.
template <std::size_t kFirst, std::size_t kStride, std::size_t kTerms>
[[gnu::always_inline]] inline double TaylorSum(double x) {
  constexpr double kCoefficient = [] {
    double factorial = 1;
    for (std::size_t k = 2; k <= kFirst; ++k) factorial *= static_cast<double>(k);
    return 1 / factorial;
  }();
  if constexpr (kTerms == 1) {
    return kCoefficient;
  } else {
    return kCoefficient + x * TaylorSum<kFirst + kStride, kStride, kTerms - 1>(x);
  }
}

struct SineAndCosine {
  double sine;
  double cosine;
};

// Within 3e-16 for |x| up to 1e6, and then within the spacing of x, up to 1e15.
[[gnu::always_inline]] inline SineAndCosine SinCos(double x) {
  const double shifted = x * (2 / std::numbers::pi) + kRoundingShift;
  const double quarters = shifted - kRoundingShift;
  // pi / 2 in two parts, the first short enough for its product to be exact.
  const double r = (x - quarters * 0x1.921fb544p0) - quarters * 0x1.0b4611a626331p-34;
  const double sine = r * TaylorSum<1, 2, 8>(-r * r);
  const double cosine = TaylorSum<0, 2, 9>(-r * r);
  const auto quadrant = std::bit_cast<std::uint64_t>(shifted);
  const bool odd = (quadrant & 1) != 0;
  const auto with_sign = [](double value, std::uint64_t turn) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) ^ (turn >> 1 << 63));
  };
  return {with_sign(odd ? cosine : sine, quadrant), with_sign(odd ? sine : cosine, quadrant + 1)};
}

// e^x to a relative 1e-15, saturating outside [-700, 700].
[[gnu::always_inline]] inline double Exponential(double x) {
  x = x < -700 ? -700 : x;
  x = x > 700 ? 700 : x;
  const double shifted = x * std::numbers::log2e + kRoundingShift;
  const double doublings = shifted - kRoundingShift;
  // ln 2 in two parts.
  const double r = (x - doublings * 0x1.62e42feep-1) - doublings * 0x1.a39ef35793c76p-33;
  return TaylorSum<0, 1, 13>(r) *
         std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52);
}

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_ELEMENTARY_H_
