#include "kernels/product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/product.cc"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file again for each target.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace farstep::internal::HWY_NAMESPACE {
namespace {

constexpr bool kAvx512 = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;
constexpr bool kHas32Registers = kAvx512 || HWY_ARCH_ARM_A64;

template <bool kPaired>
HWY_INLINE Vector AddProduct(Vector a, Vector b, Vector sum) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (kPaired) {
    // Highway 1.0 does not emit this, and the intrinsic would need a tile with its own target.
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
  }
#endif
  return hn::MulAdd(a, b, sum);
}

// Calls visit(row, vector) over a tile, fully unrolled so that the sums stay in registers.
template <std::size_t kRows, std::size_t kVectors, class Visit>
HWY_INLINE void ForTile(const Visit& visit) {
#pragma GCC unroll 16
  for (std::size_t r = 0; r < kRows; ++r) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) visit(r, v);
  }
}

#define FARSTEP_INLINE __attribute__((always_inline))

template <bool kPaired, std::size_t kRows, std::size_t kVectors>
HWY_NOINLINE void Tile(const Product& p, std::size_t row, std::size_t column) {
  const std::size_t c_stride = p.c_stride;
  const std::size_t corner = row * c_stride + column;
  const auto load = [&](const float* matrix, std::size_t r, std::size_t v) FARSTEP_INLINE {
    return hn::LoadU(kTag, matrix + corner + r * c_stride + v * kLanes);
  };
  Vector sum[kRows][kVectors];  // NOLINT(modernize-avoid-c-arrays)
  constexpr auto kEach = [](const auto& visit) FARSTEP_INLINE { ForTile<kRows, kVectors>(visit); };
  if (p.accumulate) {
    kEach([&](auto r, auto v) FARSTEP_INLINE { sum[r][v] = load(p.c, r, v); });
  } else {
    kEach([&](auto r, auto v) FARSTEP_INLINE { sum[r][v] = hn::Zero(kTag); });
  }

  const std::size_t a_row = p.a_row;
  const std::size_t a_step = p.a_step;
  const std::size_t b_stride = p.b_stride;
  const float* b = p.b + column;
  for (std::size_t segment = 0; segment < p.segments; ++segment) {
    const float* a = p.a + segment * p.a_segment + row * a_row;
    for (const float* end = b + p.depth * b_stride; b != end; a += a_step, b += b_stride) {
      kEach([&](auto r, auto v) FARSTEP_INLINE {
        sum[r][v] = AddProduct<kPaired>(hn::Set(kTag, a[r * a_row]),
                                        hn::LoadU(kTag, b + v * kLanes), sum[r][v]);
      });
    }
  }

  const Vector zero = hn::Zero(kTag);
  if (p.rectify) {
    kEach([&](auto r, auto v) FARSTEP_INLINE { sum[r][v] = hn::Max(zero, sum[r][v]); });
  } else if (p.gate != nullptr) {
    kEach([&](auto r, auto v) FARSTEP_INLINE {
      sum[r][v] = hn::IfThenElseZero(hn::Gt(load(p.gate, r, v), zero), sum[r][v]);
    });
  } else if (p.gain != nullptr) {
    kEach([&](auto r, auto v)
              FARSTEP_INLINE { sum[r][v] = hn::Mul(sum[r][v], load(p.gain, r, v)); });
  }
  float* c = p.c + corner;
  kEach([&](auto r, auto v)
            FARSTEP_INLINE { hn::StoreU(sum[r][v], kTag, c + r * c_stride + v * kLanes); });
}

#undef FARSTEP_INLINE

// Covers the rows from `row` on with the tallest tiles that fit.
template <bool kPaired, std::size_t kRows, std::size_t kVectors>
void Panel(const Product& p, std::size_t row, std::size_t column) {
  for (; row + kRows <= p.rows; row += kRows) Tile<kPaired, kRows, kVectors>(p, row, column);
  if constexpr (kRows > 1)
    Panel<kPaired, (kRows > 4 ? (kRows - 1) / 4 * 4 : kRows / 2), kVectors>(p, row, column);
}

// Covers the columns from `column` on with the widest panels that fit.
template <bool kPaired, std::size_t kVectors>
void Panels(const Product& p, std::size_t column) {
  constexpr std::size_t kRows = kHas32Registers && kVectors < 4 ? (kVectors == 1 ? 12 : 8) : 6;
  constexpr std::size_t kWidth = kVectors * kLanes;
  // Five vectors run faster as three and two than as four and one.
  for (; column + kWidth <= p.columns && (kVectors < 4 || p.columns - column != 5 * kLanes);
       column += kWidth) {
    Panel<kPaired, kRows, kVectors>(p, 0, column);
  }
  if constexpr (kVectors > 1) Panels<kPaired, kVectors - 1>(p, column);
}

void MultiplyOnTarget(const Product& p) {
  constexpr std::size_t kWidest = kHas32Registers ? 4 : 2;
  if (kAvx512 && p.paired) {
    Panels<kAvx512, kWidest>(p, 0);
  } else {
    Panels<false, kWidest>(p, 0);
  }
}

bool TargetHasBfloat16() {
#if HWY_ARCH_X86
  return kAvx512 && __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

}  // namespace
}  // namespace farstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace farstep::internal {

HWY_EXPORT(MultiplyOnTarget);
HWY_EXPORT(TargetHasBfloat16);

void Multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(MultiplyOnTarget)(product); }
bool HasBfloat16() { return HWY_DYNAMIC_DISPATCH(TargetHasBfloat16)(); }

}  // namespace farstep::internal
#endif
