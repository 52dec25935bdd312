// Gradients of a network's taped evaluations.
#ifndef FARSTEP_NN_BACKWARD_H_
#define FARSTEP_NN_BACKWARD_H_

#include <cstddef>
#include <vector>

#include "kernels/buffer.h"
#include "nn/forward.h"

namespace farstep::internal {

// The weight gradient is one product for a group of evaluations, formed while the group is still
// in the cache. The last group waits for AddWeightGradient, so that the optimiser can use each
// piece of it at once; for a single evaluation, no gradient matrix is ever stored.
class BackwardPass {
 public:
  // `forward` must outlive this, stay in place, and have a multiple of kVector lanes.
  BackwardPass(const ForwardPass& forward, std::size_t taped);

  // With one taped evaluation: only the first `count` lanes will have a gradient other than 0.
  void UseLanes(std::size_t count) { used_lanes_ = count; }

  // Starts a new gradient. Run then goes through its slots from the last used down to 0.
  void Reset() { pending_ = 0, flushed_ = false; }

  // [outputs][lanes], for the caller to fill before each Run.
  float* output_gradient() { return output_gradient_.data(); }
  // Returns the gradient of the first `wanted_inputs` inputs, valid until the next call.
  const float* Run(std::size_t slot, std::size_t wanted_inputs);
  // The same for a network that is held fixed: the weight gradient is left as it is.
  const float* RunFixed(std::size_t slot, std::size_t wanted_inputs);

  // Adds the gradient of weight rows [first_row, first_row + rows) to `sum`, whose stride is the
  // layer's, or overwrites it unless `accumulate`.
  void AddWeightGradient(std::size_t layer, std::size_t first_row, std::size_t rows, float* sum,
                         bool accumulate) const;

 private:
  void Propagate(std::size_t slot, std::size_t wanted_inputs, bool keep);
  void Keep(std::size_t layer, std::size_t slot, const float* gradient);
  void MultiplyPending(std::size_t layer, std::size_t first_slot, std::size_t first_row,
                       std::size_t rows, float* sum, bool accumulate) const;

  const ForwardPass* forward_;
  const Network* network_;
  std::size_t lanes_;
  std::size_t used_lanes_;
  std::size_t group_;
  std::size_t pending_ = 0;
  bool flushed_ = false;
  Floats output_gradient_;
  Floats input_gradient_;
  Floats hidden_gradients_;  // Laid out like the activations.
  Floats scratch_;
  std::vector<Floats> transposed_;  // By layer: output gradients, [group][lanes][stride].
  std::vector<Floats> paired_;      // By layer: bfloat16 inputs, [group][inputs][lanes / 2].
  Floats flushed_gradient_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_NN_BACKWARD_H_
