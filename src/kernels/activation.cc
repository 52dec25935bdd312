#include "kernels/activation.h"

#include <cmath>
#include <cstdint>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/activation.cc"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file again for each target.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace farstep::internal::HWY_NAMESPACE {
namespace {

// 2^x to a relative 3e-7, saturating outside [-120, 120]. It takes half the operations of
// Highway's Exp, which matters because SiLU costs as much as a narrow layer's product.
HWY_INLINE Vector Exp2(Vector x) {
  x = hn::Min(hn::Max(x, Splat(-120)), Splat(120));
  // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
  const Vector shifted = hn::Add(x, Splat(0x1.8p23F));
  const Vector f = hn::Sub(x, hn::Sub(shifted, Splat(0x1.8p23F)));
  Vector p = hn::MulAdd(f, Splat(1.32764720e-3F), Splat(9.67554133e-3F));
  p = hn::MulAdd(f, p, Splat(5.55071327e-2F));
  p = hn::MulAdd(f, p, Splat(2.40221197e-1F));
  p = hn::MulAdd(f, p, Splat(6.93146967e-1F));
  p = hn::MulAdd(f, p, Splat(1.00000007F));
  const hn::RebindToSigned<Tag> ints;
  return hn::BitCast(kTag,
                     hn::Add(hn::BitCast(ints, p), hn::ShiftLeft<23>(hn::BitCast(ints, shifted))));
}

constexpr float kLog2E = std::numbers::log2e_v<float>;

HWY_INLINE Vector Sigmoid(Vector x) {
  return hn::Div(Splat(1), hn::Add(Splat(1), Exp2(hn::Mul(x, Splat(-kLog2E)))));
}

template <Activation kActivation>
void ActivateAs(float* values, std::size_t count, float* slopes) {
  const Vector one = Splat(1);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector x = hn::LoadU(kTag, values + i);
    Vector y;
    Vector slope;
    if constexpr (kActivation == Activation::kSilu) {
      const Vector sigmoid = Sigmoid(x);
      y = hn::Mul(x, sigmoid);
      slope = hn::MulAdd(y, hn::Sub(one, sigmoid), sigmoid);
    } else if constexpr (kActivation == Activation::kTanh) {
      y = hn::MulSub(Splat(2), Sigmoid(hn::Add(x, x)), one);
      slope = hn::NegMulAdd(y, y, one);
    } else {
      const Vector square = hn::Mul(x, x);
      y = hn::Mul(square, hn::Mul(x, Splat(1.0F / 6)));
      slope = hn::Mul(square, Splat(0.5F));
    }
    hn::StoreU(y, kTag, values + i);
    if (slopes != nullptr) hn::StoreU(slope, kTag, slopes + i);
  }
}

void ActivateOnTarget(Activation activation, float* values, std::size_t count, float* slopes) {
  if (activation == Activation::kSilu) ActivateAs<Activation::kSilu>(values, count, slopes);
  if (activation == Activation::kTanh) ActivateAs<Activation::kTanh>(values, count, slopes);
  if (activation == Activation::kCubic) ActivateAs<Activation::kCubic>(values, count, slopes);
}

void BoundVarianceOnTarget(const float* raw, std::size_t count, float* variances, float* slopes) {
  constexpr float kRange = kMostLogVariance - kLeastLogVariance;
  constexpr float kAtZero = -kLeastLogVariance / kRange;
  constexpr float kStretch = 1 / (kRange * kAtZero * (1 - kAtZero));
  const Vector shift = Splat(std::log(kAtZero / (1 - kAtZero)));
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector share = Sigmoid(hn::MulAdd(hn::LoadU(kTag, raw + i), Splat(kStretch), shift));
    const Vector variance =
        Exp2(hn::MulAdd(share, Splat(kRange * kLog2E), Splat(kLeastLogVariance * kLog2E)));
    hn::StoreU(variance, kTag, variances + i);
    if (slopes == nullptr) continue;
    const Vector log_slope = hn::Mul(hn::NegMulAdd(share, share, share), Splat(kRange * kStretch));
    hn::StoreU(hn::Mul(variance, log_slope), kTag, slopes + i);
  }
}

}  // namespace
}  // namespace farstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace farstep::internal {

HWY_EXPORT(ActivateOnTarget);
HWY_EXPORT(BoundVarianceOnTarget);

void Activate(Activation activation, float* values, std::size_t count, float* slopes) {
  HWY_DYNAMIC_DISPATCH(ActivateOnTarget)(activation, values, count, slopes);
}

void BoundVariance(const float* raw, std::size_t count, float* variances, float* slopes) {
  HWY_DYNAMIC_DISPATCH(BoundVarianceOnTarget)(raw, count, variances, slopes);
}

}  // namespace farstep::internal
#endif
