// Rearranging matrices for the product. Sources and targets must not overlap.
#ifndef FARSTEP_KERNELS_LAYOUT_H_
#define FARSTEP_KERNELS_LAYOUT_H_

#include <cstddef>

namespace farstep::internal {

// to[j][i] = from[i][j], with zeros for i from `rows` up to Padded(rows). `columns` is a multiple
// of kVector.
void Transpose(const float* from, std::size_t from_stride, std::size_t rows, std::size_t columns,
               float* to, std::size_t to_stride);

// to[i][j] = the bfloat16 pair (from[2i][j], from[2i + 1][j]). An odd last row is paired with
// zeros. `stride` is a multiple of kVector.
void PairRows(const float* from, std::size_t rows, std::size_t stride, float* to);

// to[i] = the bfloat16 pair (from[2i], from[2i + 1]), up to Padded(count / 2) with zeros. `count`
// is a multiple of kVector.
void PairColumns(const float* from, std::size_t count, float* to);

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_LAYOUT_H_
