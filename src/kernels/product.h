// The one matrix product behind the forward pass, both gradients and the optimiser.
#ifndef FARSTEP_KERNELS_PRODUCT_H_
#define FARSTEP_KERNELS_PRODUCT_H_

#include <cstddef>

namespace farstep::internal {

// c[i][j] = sum over k < depth of a(i, k) * b[k][j], where a(i, k) = a[i * a_row + k * a_step].
//
// Each sum runs in the order of k, so a result does not depend on its neighbours or on how a
// caller cuts up the rows and columns. c must not overlap a or b.
struct Product {
  std::size_t rows;
  std::size_t columns;  // A multiple of kVector.
  std::size_t depth;
  const float* a;
  std::size_t a_row;
  std::size_t a_step;
  const float* b;
  std::size_t b_stride;
  float* c;
  std::size_t c_stride;
  bool accumulate = false;  // Adds to c.
  // Each element of a and b holds two bfloat16 values for neighbouring k. Needs HasBfloat16().
  bool paired = false;
  // The sum goes on over further blocks of a, `a_segment` apart, and the following rows of b.
  std::size_t segments = 1;
  std::size_t a_segment = 0;
  // Applied to the sums while they are in registers.
  bool rectify = false;         // c = max(c, 0).
  const float* gate = nullptr;  // Laid out like c: c = 0 wherever gate <= 0.
  const float* gain = nullptr;  // Laid out like c: c *= gain.
};

void Multiply(const Product& product);

[[nodiscard]] bool HasBfloat16();

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_PRODUCT_H_
