// A multilayer perceptron's shape and weights.
#ifndef FARSTEP_NN_NETWORK_H_
#define FARSTEP_NN_NETWORK_H_

#include <cstddef>
#include <vector>

#include "base/random.h"
#include "farstep/settings.h"
#include "kernels/buffer.h"

namespace farstep::internal {

struct NetworkShape {
  std::size_t inputs = 0;
  std::vector<int> hidden;
  std::size_t outputs = 0;
  Activation activation = Activation::kRelu;
  bool linear_path = false;  // The last layer also sees the inputs: MLP(u) + W u.
};

// Activations are stored a unit to a row and a sample to a lane, so that every width fills its
// vectors. One evaluation's rows are
//
//   [inputs | 1 | last hidden layer] [1 | first hidden layer] [1 | second hidden layer] ...
//
// so each layer reads one run of rows, whose 1 carries its bias and which includes the linear path.
// Its weights are [inputs][stride], with zeros after the outputs.
struct Layer {
  std::size_t inputs;  // With the 1.
  std::size_t outputs;
  std::size_t stride;
  std::size_t offset;      // Of its weights.
  std::size_t input_row;   // Of the activations.
  std::size_t bias_row;    // Among its own inputs.
  std::size_t output_row;  // Of the activations, for a hidden layer.
  bool paired = false;     // Training multiplies in bfloat16.

  [[nodiscard]] std::size_t size() const { return inputs * stride; }
};

class Network {
 public:
  // All weights start at zero.
  explicit Network(NetworkShape shape = {});

  // Draws each weight from U(-1, 1) / sqrt(fan-in), and scales the last layer by `output_gain`.
  void Randomize(Random& random, double output_gain);

  // bfloat16 applies between wide hidden layers, where the work is and rounding matters least.
  void SetPrecision(Precision precision);
  // Refreshes the bfloat16 copies of a layer's weight rows, from an even row on.
  void Pair(const Layer& layer, std::size_t first_row, std::size_t rows);
  // Only those that the forward pass reads.
  void PairForward(const Layer& layer, std::size_t first_row, std::size_t rows);

  [[nodiscard]] const NetworkShape& shape() const { return shape_; }
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] std::size_t activation_rows() const { return activation_rows_; }
  [[nodiscard]] std::size_t parameters() const;

  Floats& weights() { return weights_; }
  [[nodiscard]] const Floats& weights() const { return weights_; }
  float& weight(const Layer& layer, std::size_t input, std::size_t output) {
    return weights_[layer.offset + input * layer.stride + output];
  }
  [[nodiscard]] const float* paired_inputs(const Layer& layer) const {
    return &paired_inputs_[layer.offset];
  }
  [[nodiscard]] const float* paired_outputs(const Layer& layer) const {
    return &paired_outputs_[layer.offset];
  }

 private:
  NetworkShape shape_;
  std::vector<Layer> layers_;
  std::size_t activation_rows_ = 0;
  Floats weights_;
  Floats paired_inputs_;   // [inputs / 2][stride], for the forward pass.
  Floats paired_outputs_;  // [inputs][stride / 2], for the backward pass.
};

}  // namespace farstep::internal

#endif  // FARSTEP_NN_NETWORK_H_
