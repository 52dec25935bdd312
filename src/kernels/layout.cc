#include "kernels/layout.h"

#include <bit>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/layout.cc"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file again for each target.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace farstep::internal::HWY_NAMESPACE {
namespace {

// Transposes a square of vectors by log2(kLanes) rounds of splitting even and odd lanes.
template <bool kWhole>
HWY_INLINE void TransposeSquare(const float* from, std::size_t from_stride, std::size_t rows,
                                float* to, std::size_t to_stride) {
  Vector square[kLanes];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 16
  for (std::size_t r = 0; r < kLanes; ++r) {
    square[r] = kWhole || r < rows ? hn::LoadU(kTag, from + r * from_stride) : hn::Zero(kTag);
  }
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
  for (int round = 0; round < std::countr_zero(kLanes); ++round) {
    Vector next[kLanes];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kLanes / 2; ++r) {
      next[r] = hn::ConcatEven(kTag, square[2 * r + 1], square[2 * r]);
      next[r + kLanes / 2] = hn::ConcatOdd(kTag, square[2 * r + 1], square[2 * r]);
    }
#pragma GCC unroll 16
    for (std::size_t r = 0; r < kLanes; ++r) square[r] = next[r];
  }
#endif
#pragma GCC unroll 16
  for (std::size_t r = 0; r < kLanes; ++r) hn::StoreU(square[r], kTag, to + r * to_stride);
}

void TransposeOnTarget(const float* from, std::size_t from_stride, std::size_t rows,
                       std::size_t columns, float* to, std::size_t to_stride) {
  for (std::size_t row = 0; row < Padded(rows); row += kLanes) {
    const std::size_t left = row < rows ? rows - row : 0;
    for (std::size_t column = 0; column < columns; column += kLanes) {
      const float* source = from + (left > 0 ? row : 0) * from_stride + column;
      float* target = to + column * to_stride + row;
      if (left >= kLanes) {
        TransposeSquare<true>(source, from_stride, left, target, to_stride);
      } else {
        TransposeSquare<false>(source, from_stride, left, target, to_stride);
      }
    }
  }
}

// Rounds both to the nearest bfloat16, and puts `first` in the low half.
HWY_INLINE Vector Pair(Vector first, Vector second) {
  const hn::RebindToUnsigned<Tag> bits;
  const auto half = hn::Set(bits, 0x8000U);
  const auto low = hn::ShiftRight<16>(hn::Add(hn::BitCast(bits, first), half));
  const auto high = hn::And(hn::Add(hn::BitCast(bits, second), half), hn::Set(bits, 0xffff0000U));
  return hn::BitCast(kTag, hn::Or(low, high));
}

void PairRowsOnTarget(const float* from, std::size_t rows, std::size_t stride, float* to) {
  for (std::size_t row = 0; row < rows; row += 2, from += 2 * stride, to += stride) {
    for (std::size_t i = 0; i < stride; i += kLanes) {
      const Vector second = row + 1 < rows ? hn::LoadU(kTag, from + stride + i) : hn::Zero(kTag);
      hn::StoreU(Pair(hn::LoadU(kTag, from + i), second), kTag, to + i);
    }
  }
}

void PairColumnsOnTarget(const float* from, std::size_t count, float* to) {
  for (std::size_t i = 0; i < count; i += 2 * kLanes) {
    const Vector low = hn::LoadU(kTag, from + i);
    const Vector high = i + kLanes < count ? hn::LoadU(kTag, from + i + kLanes) : hn::Zero(kTag);
#if HWY_TARGET == HWY_SCALAR
    hn::StoreU(Pair(low, high), kTag, to + i / 2);
#else
    hn::StoreU(Pair(hn::ConcatEven(kTag, high, low), hn::ConcatOdd(kTag, high, low)), kTag,
               to + i / 2);
#endif
  }
}

}  // namespace
}  // namespace farstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace farstep::internal {

HWY_EXPORT(TransposeOnTarget);
HWY_EXPORT(PairRowsOnTarget);
HWY_EXPORT(PairColumnsOnTarget);

void Transpose(const float* from, std::size_t from_stride, std::size_t rows, std::size_t columns,
               float* to, std::size_t to_stride) {
  HWY_DYNAMIC_DISPATCH(TransposeOnTarget)(from, from_stride, rows, columns, to, to_stride);
}

void PairRows(const float* from, std::size_t rows, std::size_t stride, float* to) {
  HWY_DYNAMIC_DISPATCH(PairRowsOnTarget)(from, rows, stride, to);
}

void PairColumns(const float* from, std::size_t count, float* to) {
  HWY_DYNAMIC_DISPATCH(PairColumnsOnTarget)(from, count, to);
}

}  // namespace farstep::internal
#endif
