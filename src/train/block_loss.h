// The weighted multi-step loss of one block of windows, and its gradient.
#ifndef FARSTEP_TRAIN_BLOCK_LOSS_H_
#define FARSTEP_TRAIN_BLOCK_LOSS_H_

#include <cstddef>
#include <span>

#include "model/adjoint.h"
#include "model/stepper.h"
#include "model/unroll.h"
#include "train/batches.h"
#include "train/loss_weights.h"

namespace farstep::internal {

// Under a Gaussian head, the error of step j is scored with the variance propagated to it:
//
//   p_0 = start * r,   p_j = retention * p_(j-1) + q_j,   v_j = p_j + r,   f = e^2 / v_j + log v_j
//
// where q is the head's process variance and r the sensor variance. The first row is as noisy as
// any other, so `start` is 1 unless history has filtered it. An output has v = q.
struct NoiseModel {
  enum Row : std::size_t { kSensor, kRetention, kStart, kRows };
  std::span<const float> values;  // [kRows][channels]
};

class BlockLoss {
 public:
  // `lanes` is a multiple of kVector. Only the constructor allocates.
  BlockLoss(const Dynamics& dynamics, std::size_t lanes, std::size_t horizon);
  BlockLoss(const BlockLoss&) = delete;
  BlockLoss& operator=(const BlockLoss&) = delete;
  ~BlockLoss() = default;

  // Leaves in adjoint() the gradient of the windows' summed loss divided by `batch_size`.
  void Run(const Batch& block, const LossWeights& weights, NoiseModel noise,
           std::size_t batch_size);

  [[nodiscard]] const Adjoint& adjoint() const { return adjoint_; }
  // These add each window's part in turn, so that a total does not depend on the blocks.
  void AddSquares(std::span<double> by_step, std::span<double> by_channel) const;
  // With respect to the logarithms of NoiseModel::values.
  void AddNoiseGradient(std::span<double> gradient) const;

 private:
  void Measure(std::size_t step, const LossWeights& weights, NoiseModel noise);
  void Differentiate(std::size_t step, const LossWeights& weights, NoiseModel noise);
  void AddRows(const Floats& rows, std::span<double> sums) const;

  const Dynamics* dynamics_;
  std::size_t lanes_;
  std::size_t horizon_;
  std::size_t size_;  // Of one step's [targets][lanes].
  LogSource source_;
  Stepper stepper_;
  Adjoint adjoint_;
  Floats shares_;  // [steps][lanes]: each window's weight in the batch, until it ends.
  Doubles link_state_;
  Floats link_hidden_;
  Doubles errors_;
  Floats error_gradient_;
  Floats step_squares_;
  Floats channel_squares_;
  Floats variances_;  // p, from step 0.
  Floats variance_slopes_;
  Floats variance_gradient_;
  Floats noise_gradient_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_BLOCK_LOSS_H_
