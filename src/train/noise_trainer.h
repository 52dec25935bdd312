// Learning the parameters of a Gaussian head's NoiseModel.
#ifndef FARSTEP_TRAIN_NOISE_TRAINER_H_
#define FARSTEP_TRAIN_NOISE_TRAINER_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "kernels/buffer.h"
#include "train/block_loss.h"

namespace farstep::internal {

// One step cannot tell sensor noise from process noise, so with a horizon of 1 there is nothing to
// learn, r stays 0, and the loss is the ordinary Gaussian one.
class NoiseTrainer {
 public:
  NoiseTrainer(Dynamics& dynamics, std::size_t horizon);

  [[nodiscard]] NoiseModel model() const { return {values_}; }
  // `progress` runs from 0 to 1 over the training.
  void Update(std::span<const std::unique_ptr<BlockLoss>> blocks, double progress);

 private:
  void Publish();

  Dynamics* dynamics_;
  bool active_;
  std::size_t updates_ = 0;
  std::vector<double> sums_;
  Floats values_;
  Floats logarithms_;
  Floats gradient_;
  Floats mean_;
  Floats square_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_NOISE_TRAINER_H_
