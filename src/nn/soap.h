// SOAP (Vyas et al., 2024): Adam in the eigenbases of a gradient matrix.
#ifndef FARSTEP_NN_SOAP_H_
#define FARSTEP_NN_SOAP_H_

#include <cstddef>

#include "kernels/adam.h"
#include "kernels/buffer.h"
#include "nn/network.h"

namespace farstep::internal {

// The state for one layer.
class Soap {
 public:
  explicit Soap(const Layer& layer);

  // `gradient` and `weights` are [inputs][stride]. `update` counts from 1. There is no decay.
  void Apply(const AdamStep& step, std::size_t update, const float* gradient, float* weights);

 private:
  // The gradient's covariance over inputs or over outputs, and its eigenvectors as columns.
  struct Side {
    explicit Side(std::size_t dimension);
    // Improves the basis, and returns where each new vector was before.
    std::vector<std::size_t> Refresh(bool first);

    std::size_t size;
    std::size_t stride;
    Floats covariance;
    Floats basis;
    Floats transposed_basis;
  };

  // to = L' from R, or back again.
  void Rotate(const float* from, float* to, bool back, bool accumulate = false);
  void RefreshBases(bool first);

  std::size_t stride_;
  Side left_;
  Side right_;
  std::size_t next_refresh_ = 1;
  Floats mean_;    // In the rotated space.
  Floats square_;  // Likewise.
  Floats rotated_;
  Floats change_;
  Floats scratch_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_NN_SOAP_H_
