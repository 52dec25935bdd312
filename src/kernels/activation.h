// Elementwise nonlinearities. Counts are multiples of kVector, and slopes may be null.
#ifndef FARSTEP_KERNELS_ACTIVATION_H_
#define FARSTEP_KERNELS_ACTIVATION_H_

#include <cstddef>

#include "farstep/settings.h"

namespace farstep::internal {

// Applies SiLU, tanh or the cubic x^3 / 6 in place, and writes the derivative to `slopes`. ReLU is
// part of the product.
void Activate(Activation activation, float* values, std::size_t count, float* slopes);

// Bounds on a Gaussian head's log variance, in units of the target's scale.
inline constexpr float kLeastLogVariance = -14;
inline constexpr float kMostLogVariance = 6;

// variance = exp(least + (most - least) * sigmoid(a * raw + b)), with a and b such that the log
// variance follows `raw` near 0. Unlike a clamp, it leaves a gradient everywhere.
void BoundVariance(const float* raw, std::size_t count, float* variances, float* slopes);

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_ACTIVATION_H_
