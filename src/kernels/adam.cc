#include "kernels/adam.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/adam.cc"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file again for each target.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace farstep::internal::HWY_NAMESPACE {
namespace {

void ApplyAdamOnTarget(const AdamStep& step, const float* gradient, std::size_t count, float* mean,
                       float* square, float* weights) {
  const Vector mean_share = Splat(1 - step.beta1);
  const Vector square_share = Splat(1 - step.beta2);
  const Vector rate = Splat(step.rate);
  const Vector epsilon = Splat(step.epsilon);
  const Vector keep = Splat(step.keep);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector g = hn::LoadU(kTag, gradient + i);
    Vector m = hn::LoadU(kTag, mean + i);
    Vector v = hn::LoadU(kTag, square + i);
    m = hn::MulAdd(mean_share, hn::Sub(g, m), m);
    v = hn::MulAdd(square_share, hn::MulSub(g, g, v), v);
    hn::StoreU(m, kTag, mean + i);
    hn::StoreU(v, kTag, square + i);
    const Vector direction = hn::Div(m, hn::Add(hn::Sqrt(v), epsilon));
    const Vector kept = hn::Mul(keep, hn::LoadU(kTag, weights + i));
    hn::StoreU(hn::NegMulAdd(rate, direction, kept), kTag, weights + i);
  }
}

}  // namespace
}  // namespace farstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace farstep::internal {

HWY_EXPORT(ApplyAdamOnTarget);

AdamStep MakeAdamStep(std::size_t update, double rate, double decay, double beta1, double beta2) {
  const auto t = static_cast<double>(update);
  const double root = std::sqrt(1 - std::pow(beta2, t));
  return {.rate = static_cast<float>(rate * root / (1 - std::pow(beta1, t))),
          .beta1 = static_cast<float>(beta1),
          .beta2 = static_cast<float>(beta2),
          .epsilon = static_cast<float>(1e-8 * root),
          .keep = static_cast<float>(1 - rate * decay)};
}

void ApplyAdam(const AdamStep& step, const float* gradient, std::size_t count, float* mean,
               float* square, float* weights) {
  HWY_DYNAMIC_DISPATCH(ApplyAdamOnTarget)(step, gradient, count, mean, square, weights);
}

}  // namespace farstep::internal
#endif
