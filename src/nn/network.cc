#include "nn/network.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/layout.h"
#include "kernels/product.h"

namespace farstep::internal {

Network::Network(NetworkShape shape) : shape_(std::move(shape)) {
  const std::size_t depth = shape_.hidden.size();
  const std::size_t one_row = shape_.inputs;
  const std::size_t last_width = depth > 0 ? shape_.hidden.back() : 0;
  activation_rows_ = one_row + 1 + Padded(last_width);
  Layer layer{.inputs = shape_.inputs + 1, .offset = 0, .input_row = 0, .bias_row = one_row};
  for (std::size_t k = 0; k <= depth; ++k) {
    layer.outputs = k < depth ? shape_.hidden[k] : shape_.outputs;
    layer.stride = RowStride(layer.outputs);
    layer.output_row = one_row + 1;
    if (k + 1 < depth) {
      layer.output_row = activation_rows_ + 1;
      activation_rows_ += 1 + Padded(layer.outputs);
    }
    layers_.push_back(layer);
    const std::size_t skipped = k + 1 == depth && shape_.linear_path ? shape_.inputs : 0;
    layer = {.inputs = skipped + 1 + layer.outputs,
             .offset = layer.offset + layer.size(),
             .input_row = layer.output_row - 1 - skipped,
             .bias_row = skipped};
  }
  weights_.resize(layer.offset);
}

void Network::Randomize(Random& random, double output_gain) {
  for (const Layer& layer : layers_) {
    const double gain = &layer == &layers_.back() ? output_gain : 1;
    const double bound = gain / std::sqrt(std::max<double>(1, layer.inputs - 1));
    for (std::size_t i = 0; i < layer.inputs; ++i) {
      for (std::size_t o = 0; o < layer.outputs; ++o) {
        weight(layer, i, o) = static_cast<float>(random.Uniform(-bound, bound));
      }
    }
  }
}

void Network::SetPrecision(Precision precision) {
  constexpr std::size_t kLeastPairedWidth = 32;
  const bool wanted = precision == Precision::kBfloat16 && HasBfloat16();
  paired_inputs_ = paired_outputs_ = Floats(wanted ? weights_.size() : 0);
  for (std::size_t k = 1; k + 1 < layers_.size(); ++k) {
    Layer& layer = layers_[k];
    layer.paired = wanted && std::min(layer.inputs, layer.outputs) >= kLeastPairedWidth;
    Pair(layer, 0, layer.inputs);
  }
}

void Network::Pair(const Layer& layer, std::size_t first_row, std::size_t rows) {
  if (!layer.paired) return;
  PairForward(layer, first_row, rows);
  PairColumns(&weight(layer, first_row, 0), rows * layer.stride,
              &paired_outputs_[layer.offset + first_row / 2 * layer.stride]);
}

void Network::PairForward(const Layer& layer, std::size_t first_row, std::size_t rows) {
  if (!layer.paired) return;
  PairRows(&weight(layer, first_row, 0), rows, layer.stride,
           &paired_inputs_[layer.offset + first_row / 2 * layer.stride]);
}

std::size_t Network::parameters() const {
  std::size_t count = 0;
  for (const Layer& layer : layers_) count += layer.inputs * layer.outputs;
  return count;
}

}  // namespace farstep::internal
