#include "kernels/gaussian.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gaussian.cc"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file again for each target.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace farstep::internal::HWY_NAMESPACE {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

// Box and Muller's transform.
void FillNormalOnTarget(Random& random, std::size_t count, float* values) {
  std::array<float, kVector> radii{};
  std::array<float, kVector> angles{};
  for (std::size_t first = 0; first < count; first += 2 * kVector) {
    for (std::size_t i = 0; i < kVector; ++i) {
      const std::uint64_t bits = random.Bits();
      radii[i] = static_cast<float>(static_cast<std::int32_t>(bits >> 40) + 1);
      angles[i] = static_cast<float>(static_cast<std::int32_t>(bits));
    }
    for (std::size_t i = 0; i < kVector; i += kLanes) {
      const Vector uniform = hn::Mul(hn::LoadU(kTag, &radii[i]), Splat(0x1p-24F));
      const Vector radius = hn::Sqrt(hn::Abs(hn::Mul(Splat(2), hn::Log(kTag, uniform))));
      const Vector angle = hn::Mul(hn::LoadU(kTag, &angles[i]), Splat(kPi * 0x1p-31F));
      hn::StoreU(hn::Mul(radius, hn::Cos(kTag, angle)), kTag, values + first + i);
      if (first + kVector == count) continue;
      hn::StoreU(hn::Mul(radius, hn::Sin(kTag, angle)), kTag, values + first + kVector + i);
    }
  }
}

void SquashOnTarget(const float* mean, const float* log_deviation, const float* noise,
                    std::size_t count, float* offset, float* sample, float* log_density) {
  const Vector one = Splat(1);
  const Vector constant = Splat(std::log(4 * std::sqrt(2 * kPi)));
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector normal = hn::LoadU(kTag, noise + i);
    const Vector logarithm =
        hn::Min(hn::Max(hn::LoadU(kTag, log_deviation + i), Splat(kLeastLogDeviation)),
                Splat(kMostLogDeviation));
    const Vector moved = hn::Mul(hn::Exp(kTag, logarithm), normal);
    const Vector u = hn::Add(hn::LoadU(kTag, mean + i), moved);
    // With e = exp(-2 |u|), |tanh u| = (1 - e) / (1 + e) and 1 - tanh^2 u = 4 e / (1 + e)^2.
    const Vector exponent = hn::Mul(Splat(-2), hn::Abs(u));
    const Vector e = hn::Exp(kTag, hn::Max(exponent, Splat(-60)));
    const Vector squashed = hn::CopySign(hn::Div(hn::Sub(one, e), hn::Add(one, e)), u);
    const Vector stretch = hn::MulSub(Splat(2), hn::Log(kTag, hn::Add(one, e)), exponent);
    const Vector rarity = hn::MulAdd(hn::Mul(normal, Splat(0.5F)), normal, logarithm);
    hn::StoreU(moved, kTag, offset + i);
    hn::StoreU(hn::MulAdd(u, hn::Zero(kTag), squashed), kTag, sample + i);
    hn::StoreU(hn::Sub(stretch, hn::Add(rarity, constant)), kTag, log_density + i);
  }
}

}  // namespace
}  // namespace farstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace farstep::internal {

HWY_EXPORT(FillNormalOnTarget);
HWY_EXPORT(SquashOnTarget);

void FillNormal(Random& random, std::size_t count, float* values) {
  HWY_DYNAMIC_DISPATCH(FillNormalOnTarget)(random, count, values);
}

void Squash(const float* mean, const float* log_deviation, const float* noise, std::size_t count,
            float* offset, float* sample, float* log_density) {
  HWY_DYNAMIC_DISPATCH(SquashOnTarget)
  (mean, log_deviation, noise, count, offset, sample, log_density);
}

}  // namespace farstep::internal
#endif
