// Evaluating a network on a block of samples.
#ifndef FARSTEP_NN_FORWARD_H_
#define FARSTEP_NN_FORWARD_H_

#include <cstddef>

#include "kernels/buffer.h"
#include "nn/network.h"

namespace farstep::internal {

// Scratch memory for one thread. `lanes` is 1 or a multiple of kVector, and a sample's result is
// the same for either. With `taped` evaluations, each has a slot that BackwardPass can read later;
// with none, every slot is the same memory.
class ForwardPass {
 public:
  ForwardPass(const Network& network, std::size_t lanes, std::size_t taped = 0);

  // [inputs][lanes], for the caller to fill.
  float* inputs(std::size_t slot) { return &activations_[slot * slot_size_]; }
  // Returns [outputs][lanes], valid until the next call.
  const float* Run(std::size_t slot);

 private:
  friend class BackwardPass;

  const Network* network_;
  std::size_t lanes_;
  std::size_t slot_size_;  // 0 without a tape.
  Floats activations_;
  Floats slopes_;  // Laid out like the activations. ReLU needs none.
  Floats paired_;
  Floats outputs_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_NN_FORWARD_H_
