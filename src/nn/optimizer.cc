#include "nn/optimizer.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/adam.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kRowsInPiece = 12;  // Even, and a whole number of tiles.
// Below this, waking another thread costs more than it saves.
constexpr std::size_t kLeastWeightsForThread = 2048;
constexpr double kAdamBeta1 = 0.9;
constexpr double kAdamBeta2 = 0.999;
constexpr double kSoapBeta1 = 0.95;
constexpr double kSoapBeta2 = 0.99;

FARSTEP_VECTORIZED double SquaredNorm(const Floats& values) {
  std::array<double, kVector> sums{};
  for (std::size_t i = 0; i < values.size(); i += kVector) {
    for (std::size_t k = 0; k < kVector; ++k) sums[k] += double{values[i + k]} * values[i + k];
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

FARSTEP_VECTORIZED void Approach(const float* goal, std::size_t count, float share, float* values) {
  for (std::size_t i = 0; i < count; ++i) values[i] += share * (goal[i] - values[i]);
}

}  // namespace

NetworkOptimizer::NetworkOptimizer(Network& network, Optimizer kind)
    : network_(&network), gradient_(network.weights().size()) {
  for (std::size_t k = 0; k < network.layers().size(); ++k) {
    const Layer& layer = network.layers()[k];
    if (kind == Optimizer::kSoap) soap_.emplace_back(layer);
    for (std::size_t row = 0; row < layer.inputs; row += kRowsInPiece) {
      const std::size_t rows = std::min(kRowsInPiece, layer.inputs - row);
      pieces_.push_back({k, row, rows, layer.offset + row * layer.stride, rows * layer.stride});
    }
  }
  if (kind == Optimizer::kAdam) mean_ = square_ = gradient_;
}

// Calls visit(piece, leader), where `leader` is the first piece of this thread in that layer. Each
// thread takes the same run of pieces every time, so that their moments stay in its cache.
template <class Visit>
void NetworkOptimizer::ForPieces(Team& team, const Visit& visit) {
  const std::size_t total = gradient_.size();
  const std::size_t shares = std::min(team.size(), CeilDivide(total, kLeastWeightsForThread));
  team.For(shares, [&](std::size_t share, std::size_t /*worker*/) {
    const Piece* leader = nullptr;
    for (const Piece& piece : pieces_) {
      if (piece.offset * shares / total != share) continue;
      if (leader == nullptr || leader->layer != piece.layer) leader = &piece;
      visit(piece, *leader);
    }
  });
}

double NetworkOptimizer::Gather(Passes passes, Team& team) {
  ForPieces(team, [&](const Piece& piece, const Piece& /*leader*/) {
    for (const BackwardPass* pass : passes) {
      pass->AddWeightGradient(piece.layer, piece.first_row, piece.rows, &gradient_[piece.offset],
                              pass != passes.front());
    }
  });
  return SquaredNorm(gradient_);
}

void NetworkOptimizer::Apply(double rate, double decay, float scale, Team& team) {
  if (scale != 1) {
    for (float& value : gradient_) value *= scale;
  }
  ++updates_;
  if (soap_.empty()) {
    const AdamStep step = MakeAdamStep(updates_, rate, decay, kAdamBeta1, kAdamBeta2);
    ForPieces(team, [&](const Piece& piece, const Piece& /*leader*/) {
      ApplyAdamTo(piece, step, &gradient_[piece.offset]);
    });
    return;
  }
  const AdamStep step =
      MakeAdamStep(std::max<std::size_t>(updates_ - 1, 1), rate, decay, kSoapBeta1, kSoapBeta2);
  team.For(soap_.size(), [&](std::size_t k, std::size_t /*worker*/) {
    const Layer& layer = network_->layers()[k];
    // Decay pulls towards a linear model: on the linear path it would bias the poles.
    const std::size_t first = k + 1 == soap_.size() ? (layer.bias_row + 1) * layer.stride : 0;
    for (std::size_t i = first; i < layer.size() && decay > 0; ++i) {
      network_->weights()[layer.offset + i] *= step.keep;
    }
    soap_[k].Apply(step, updates_, &gradient_[layer.offset], &network_->weights()[layer.offset]);
    network_->Pair(layer, 0, layer.inputs);
  });
}

void NetworkOptimizer::GatherAndApply(Passes passes, double rate, double decay, Team& team) {
  const AdamStep step = MakeAdamStep(++updates_, rate, decay, kAdamBeta1, kAdamBeta2);
  ForPieces(team, [&](const Piece& piece, const Piece& leader) {
    float* gradient = &gradient_[leader.offset];
    for (const BackwardPass* pass : passes) {
      pass->AddWeightGradient(piece.layer, piece.first_row, piece.rows, gradient,
                              pass != passes.front());
    }
    ApplyAdamTo(piece, step, gradient);
  });
}

void NetworkOptimizer::KeepAverage(Network& average, double share) {
  average_ = &average;
  average_share_ = static_cast<float>(share);
}

void NetworkOptimizer::ApplyAdamTo(const Piece& piece, const AdamStep& step,
                                   const float* gradient) {
  ApplyAdam(step, gradient, piece.size, &mean_[piece.offset], &square_[piece.offset],
            &network_->weights()[piece.offset]);
  network_->Pair(network_->layers()[piece.layer], piece.first_row, piece.rows);
  if (average_ == nullptr) return;
  Approach(&network_->weights()[piece.offset], piece.size, average_share_,
           &average_->weights()[piece.offset]);
  average_->PairForward(average_->layers()[piece.layer], piece.first_row, piece.rows);
}

}  // namespace farstep::internal
