// The weights of the multi-step loss, over steps and over channels.
#ifndef FARSTEP_TRAIN_LOSS_WEIGHTS_H_
#define FARSTEP_TRAIN_LOSS_WEIGHTS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "farstep/settings.h"

namespace farstep::internal {

// loss = sum over steps j of alpha_j * mean over channels c of f(gain_c * error_jc).
struct LossOptions {
  std::size_t horizon = 1;
  Weights weights = Weights::kUniform;
  double beta = 0.9;
  // Moves each gain from 1 / spread towards 1 / error. At 0.5 the loss has the gradient of the
  // summed relative RMS errors, and at 1 that of their logarithms. At 0 the gains are fixed.
  double balance = 0;
  // f is the square, or with this above 0 a pseudo-Huber loss that turns absolute at this many RMS
  // errors.
  double robust = 0;
  bool operator==(const LossOptions&) const = default;
};

class LossWeights {
 public:
  // `scales` are the first guess at each channel's error. A scale of 0 drops the channel.
  LossWeights(const LossOptions& options, const std::vector<double>& scales,
              std::vector<double> spreads);

  [[nodiscard]] bool adaptive() const;
  // Takes a batch's mean (gain * error)^2, by step and by channel.
  void Update(std::span<const double> by_step, std::span<const double> by_channel);

  [[nodiscard]] const std::vector<double>& steps() const { return steps_; }  // They sum to 1.
  [[nodiscard]] const std::vector<double>& gains() const { return gains_; }
  // 1 / the value of gain * error at which f turns absolute, or 0.
  [[nodiscard]] const std::vector<double>& softness() const { return softness_; }

 private:
  void UpdateSteps();
  void UpdateChannels();

  LossOptions options_;
  std::vector<double> spreads_;
  std::vector<double> steps_;
  std::vector<double> logits_;
  std::vector<double> gains_;
  std::vector<double> softness_;
  std::vector<double> step_losses_;     // Running means.
  std::vector<double> channel_errors_;  // Running mean squares, in the user's units.
  double updates_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_LOSS_WEIGHTS_H_
