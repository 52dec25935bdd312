// Normal samples, plain and squashed. Counts are multiples of kVector.
#ifndef FARSTEP_KERNELS_GAUSSIAN_H_
#define FARSTEP_KERNELS_GAUSSIAN_H_

#include <cstddef>

#include "base/random.h"

namespace farstep::internal {

// Standard normal values, within 5.9 deviations.
void FillNormal(Random& random, std::size_t count, float* values);

// Bounds on the logarithm of a squashed Gaussian's deviation.
inline constexpr float kLeastLogDeviation = -10;
inline constexpr float kMostLogDeviation = 2;

// With the deviation d = exp(clamp(log_deviation)), writes
//
//   offset = d * noise,   sample = tanh(mean + offset),
//
// and the logarithm of the sample's density (Haarnoja et al., 2018). A mean that is not finite
// gives NaN.
void Squash(const float* mean, const float* log_deviation, const float* noise, std::size_t count,
            float* offset, float* sample, float* log_density);

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_GAUSSIAN_H_
