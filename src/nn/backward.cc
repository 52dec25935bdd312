#include "nn/backward.h"

#include <algorithm>
#include <utility>

#include "kernels/layout.h"
#include "kernels/product.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kSamplesInGroup = 256;

FARSTEP_VECTORIZED void Add(const float* values, std::size_t count, float* sum) {
  for (std::size_t i = 0; i < count; ++i) sum[i] += values[i];
}

}  // namespace

BackwardPass::BackwardPass(const ForwardPass& forward, std::size_t taped)
    : forward_(&forward),
      network_(forward.network_),
      lanes_(forward.lanes_),
      used_lanes_(lanes_),
      group_(std::clamp<std::size_t>(taped, 1, CeilDivide(kSamplesInGroup, lanes_))),
      output_gradient_(network_->shape().outputs * lanes_),
      input_gradient_(network_->shape().inputs * lanes_),
      hidden_gradients_(network_->activation_rows() * lanes_),
      flushed_gradient_(taped > group_ ? network_->weights().size() : 0) {
  for (const Layer& layer : network_->layers()) {
    transposed_.emplace_back(group_ * lanes_ * layer.stride);
    paired_.emplace_back(layer.paired ? group_ * Padded(layer.inputs * lanes_ / 2) : 0);
    if (layer.paired) scratch_.resize(std::max(scratch_.size(), lanes_ * layer.stride));
  }
}

void BackwardPass::Propagate(std::size_t slot, std::size_t wanted_inputs, bool keep) {
  const std::vector<Layer>& layers = network_->layers();
  const float* gradient = output_gradient_.data();
  bool has_input_gradient = false;
  for (std::size_t k = layers.size(); k-- > 0;) {
    const Layer& layer = layers[k];
    if (keep) Keep(k, slot, gradient);
    Product product{.columns = lanes_,
                    .depth = layer.outputs,
                    .a = &network_->weights()[layer.offset],
                    .a_row = layer.stride,
                    .a_step = 1,
                    .b = gradient,
                    .b_stride = lanes_,
                    .c_stride = lanes_};
    if (layer.input_row == 0 && wanted_inputs > 0) {
      product.rows = wanted_inputs;
      product.c = input_gradient_.data();
      product.accumulate = std::exchange(has_input_gradient, true);
      Multiply(product);
    }
    if (k == 0) break;

    if (layer.paired) {
      PairRows(gradient, layer.outputs, lanes_, scratch_.data());
      product.paired = true;
      product.depth = CeilDivide(layer.outputs, 2);
      product.a = network_->paired_outputs(layer);
      product.a_row = layer.stride / 2;
      product.b = scratch_.data();
    }
    const std::size_t at = layers[k - 1].output_row * lanes_;
    product.rows = layers[k - 1].outputs;
    product.a += (layer.bias_row + 1) * product.a_row;
    product.c = &hidden_gradients_[at];
    product.accumulate = false;
    if (forward_->slopes_.empty()) {
      product.gate = &forward_->activations_[slot * forward_->slot_size_ + at];
    } else {
      product.gain = &forward_->slopes_[slot * forward_->slot_size_ + at];
    }
    Multiply(product);
    gradient = product.c;
  }
}

const float* BackwardPass::RunFixed(std::size_t slot, std::size_t wanted_inputs) {
  Propagate(slot, wanted_inputs, /*keep=*/false);
  return input_gradient_.data();
}

const float* BackwardPass::Run(std::size_t slot, std::size_t wanted_inputs) {
  const std::vector<Layer>& layers = network_->layers();
  Propagate(slot, wanted_inputs, /*keep=*/true);
  ++pending_;
  if (slot % group_ == 0 && slot > 0) {
    for (std::size_t k = 0; k < layers.size(); ++k) {
      MultiplyPending(k, slot, 0, layers[k].inputs, &flushed_gradient_[layers[k].offset], flushed_);
    }
    pending_ = 0;
    flushed_ = true;
  }
  return input_gradient_.data();
}

// Stores what the weight gradient needs from this evaluation.
void BackwardPass::Keep(std::size_t layer, std::size_t slot, const float* gradient) {
  const Layer& shape = network_->layers()[layer];
  const std::size_t place = slot % group_;
  float* kept = &transposed_[layer][place * (shape.paired ? lanes_ / 2 : lanes_) * shape.stride];
  if (!shape.paired) {
    Transpose(gradient, lanes_, shape.outputs, lanes_, kept, shape.stride);
    return;
  }
  // Pairing first leaves half as much to transpose, if the pairs fill whole vectors.
  if (const std::size_t pairs = lanes_ / 2; pairs % kVector == 0) {
    PairColumns(gradient, shape.outputs * lanes_, scratch_.data());
    Transpose(scratch_.data(), pairs, shape.outputs, pairs, kept, shape.stride);
  } else {
    Transpose(gradient, lanes_, shape.outputs, lanes_, scratch_.data(), shape.stride);
    PairRows(scratch_.data(), lanes_, shape.stride, kept);
  }
  PairColumns(&forward_->activations_[slot * forward_->slot_size_ + shape.input_row * lanes_],
              shape.inputs * lanes_, &paired_[layer][place * Padded(shape.inputs * lanes_ / 2)]);
}

void BackwardPass::MultiplyPending(std::size_t layer, std::size_t first_slot, std::size_t first_row,
                                   std::size_t rows, float* sum, bool accumulate) const {
  const Layer& shape = network_->layers()[layer];
  const std::size_t depth = shape.paired ? lanes_ / 2 : lanes_;
  const float* inputs =
      shape.paired
          ? paired_[layer].data()
          : &forward_->activations_[first_slot * forward_->slot_size_ + shape.input_row * lanes_];
  Multiply({.rows = rows,
            .columns = Padded(shape.outputs),
            .depth = shape.paired ? CeilDivide(used_lanes_, 2) : used_lanes_,
            .a = inputs + first_row * depth,
            .a_row = depth,
            .a_step = 1,
            .b = transposed_[layer].data(),
            .b_stride = shape.stride,
            .c = sum,
            .c_stride = shape.stride,
            .accumulate = accumulate,
            .paired = shape.paired,
            .segments = pending_,
            .a_segment = shape.paired ? Padded(shape.inputs * depth) : forward_->slot_size_});
}

void BackwardPass::AddWeightGradient(std::size_t layer, std::size_t first_row, std::size_t rows,
                                     float* sum, bool accumulate) const {
  MultiplyPending(layer, 0, first_row, rows, sum, accumulate);
  if (!flushed_) return;
  const Layer& shape = network_->layers()[layer];
  Add(&flushed_gradient_[shape.offset + first_row * shape.stride], rows * shape.stride, sum);
}

}  // namespace farstep::internal
