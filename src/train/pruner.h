// Keeping a member's weights at zero, where its recipe says that they are not needed.
#ifndef FARSTEP_TRAIN_PRUNER_H_
#define FARSTEP_TRAIN_PRUNER_H_

#include <cstddef>

#include "kernels/buffer.h"
#include "model/dynamics.h"

namespace farstep::internal {

// Hides the actions from the hidden layers, so that they act through the linear path alone:
// x' = f(x) + B a. Training then keeps it so.
void MakeAffine(Dynamics& member);
[[nodiscard]] bool IsAffine(const Dynamics& member);

class Pruner {
 public:
  // `sparsity` is the weight of an L1 penalty, in the units of a decoupled weight decay.
  Pruner(Dynamics& member, double sparsity);

  // Before an update, on the step network's gradient.
  void Mask(Floats& gradient) const;
  // After an update at `rate`.
  void Shrink(double rate) const;

 private:
  Dynamics* member_;
  double sparsity_;
  bool affine_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_PRUNER_H_
