#include "nn/forward.h"

#include <algorithm>
#include <utility>

#include "kernels/activation.h"
#include "kernels/layout.h"
#include "kernels/product.h"

namespace farstep::internal {

ForwardPass::ForwardPass(const Network& network, std::size_t lanes, std::size_t taped)
    : network_(&network),
      lanes_(lanes),
      slot_size_(taped > 0 ? network.activation_rows() * lanes : 0),
      activations_(std::max<std::size_t>(taped, 1) * network.activation_rows() * lanes),
      outputs_(Padded(network.shape().outputs) * lanes) {
  if (taped > 0 && network.shape().activation != Activation::kRelu) {
    slopes_.resize(activations_.size());
  }
  for (const Layer& layer : network.layers()) {
    if (layer.paired) paired_.resize(std::max(paired_.size(), layer.inputs * lanes));
    for (std::size_t slot = 0; slot < std::max<std::size_t>(taped, 1); ++slot) {
      std::fill_n(inputs(slot) + (layer.input_row + layer.bias_row) * lanes, lanes, 1.0F);
    }
  }
}

const float* ForwardPass::Run(std::size_t slot) {
  const Activation activation = network_->shape().activation;
  for (const Layer& layer : network_->layers()) {
    const bool hidden = &layer != &network_->layers().back();
    const std::size_t output_at = slot * slot_size_ + layer.output_row * lanes_;
    const float* weights = &network_->weights()[layer.offset];
    const float* in = inputs(slot) + layer.input_row * lanes_;
    float* out = hidden ? &activations_[output_at] : outputs_.data();
    Product product{.rows = layer.outputs,
                    .columns = lanes_,
                    .depth = layer.inputs,
                    .a = weights,
                    .a_row = 1,
                    .a_step = layer.stride,
                    .b = in,
                    .b_stride = lanes_,
                    .c = out,
                    .c_stride = lanes_,
                    .rectify = hidden && activation == Activation::kRelu};
    if (lanes_ == 1) {
      // A lone sample fills the vectors with outputs instead.
      product.rows = 1;
      product.columns = Padded(layer.outputs);
      std::swap(product.a, product.b);
      std::swap(product.a_step, product.b_stride);
    } else if (layer.paired) {
      PairRows(in, layer.inputs, lanes_, paired_.data());
      product.paired = true;
      product.depth = CeilDivide(layer.inputs, 2);
      product.a = network_->paired_inputs(layer);
      product.b = paired_.data();
    }
    Multiply(product);
    if (hidden && !product.rectify) {
      Activate(activation, out, Padded(layer.outputs * lanes_),
               slopes_.empty() ? nullptr : &slopes_[output_at]);
    }
  }
  return outputs_.data();
}

}  // namespace farstep::internal
