// The vector type of the target being compiled. Highway's guard lets each target see it once.
#if defined(FARSTEP_KERNELS_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FARSTEP_KERNELS_VECTOR_INL_H_
#undef FARSTEP_KERNELS_VECTOR_INL_H_
#else
#define FARSTEP_KERNELS_VECTOR_INL_H_
#endif

#include <hwy/highway.h>

#include "kernels/buffer.h"

HWY_BEFORE_NAMESPACE();
namespace farstep::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kVector>;
using Vector = hn::Vec<Tag>;
inline constexpr Tag kTag;
inline constexpr std::size_t kLanes = hn::MaxLanes(kTag);

HWY_INLINE Vector Splat(float value) { return hn::Set(kTag, value); }

}  // namespace farstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
