#include "train/loss_weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/stepper.h"

namespace farstep::internal {
namespace {

constexpr double kAveragingRate = 0.02;
constexpr double kLogitRate = 0.05;
// An exactly predictable channel or step must not take all of the weight.
constexpr double kLeastRelativeError = 1e-4;

double Sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

void Softmax(const std::vector<double>& logits, std::vector<double>& weights) {
  const double largest = std::ranges::max(logits);
  std::ranges::transform(logits, weights.begin(), [&](double x) { return std::exp(x - largest); });
  const double sum = Sum(weights);
  for (double& weight : weights) weight /= sum;
}

}  // namespace

LossWeights::LossWeights(const LossOptions& options, const std::vector<double>& scales,
                         std::vector<double> spreads)
    : options_(options),
      spreads_(std::move(spreads)),
      steps_(options.horizon),
      logits_(options.horizon),
      gains_(scales.size()),
      softness_(scales.size()),
      step_losses_(options.horizon),
      channel_errors_(scales.size()) {
  for (std::size_t j = 0; j < logits_.size() && options.weights == Weights::kDecay; ++j) {
    logits_[j] = static_cast<double>(j) * std::log(options.beta);
  }
  Softmax(logits_, steps_);
  std::ranges::transform(scales, gains_.begin(), Inverse);
}

bool LossWeights::adaptive() const {
  return options_.weights == Weights::kProportional || options_.weights == Weights::kLearned ||
         options_.balance > 0 || options_.robust > 0;
}

void LossWeights::Update(std::span<const double> by_step, std::span<const double> by_channel) {
  const double total = Sum(by_step);
  if (!std::isfinite(total) || total <= 0) return;
  const double rate = std::max(kAveragingRate, 1 / ++updates_);
  const auto blend = [&](double& mean, double value) {
    // One wild batch should not set the weights for the next hundreds.
    mean += rate * ((mean > 0 ? std::min(value, 10 * mean) : value) - mean);
  };
  for (std::size_t j = 0; j < by_step.size(); ++j) blend(step_losses_[j], by_step[j]);
  for (std::size_t c = 0; c < by_channel.size(); ++c) {
    if (gains_[c] > 0) blend(channel_errors_[c], by_channel[c] / gains_[c] / gains_[c]);
  }
  UpdateSteps();
  UpdateChannels();
}

void LossWeights::UpdateSteps() {
  const auto horizon = static_cast<double>(steps_.size());
  const double mean = Sum(step_losses_) / horizon;
  if (options_.weights == Weights::kProportional) {
    for (std::size_t j = 0; j < steps_.size(); ++j) {
      logits_[j] = -std::log(std::max(step_losses_[j] / mean, kLeastRelativeError));
    }
  } else if (options_.weights == Weights::kLearned) {
    // Descends sum_j alpha_j L_j / mean(L) + KL(uniform || alpha). The first term alone is least
    // with all weight on the easiest step; the second is infinite there.
    const double weighted =
        std::inner_product(steps_.begin(), steps_.end(), step_losses_.begin(), 0.0) / mean;
    for (std::size_t j = 0; j < steps_.size(); ++j) {
      const double gradient = steps_[j] * (step_losses_[j] / mean - weighted + 1) - 1 / horizon;
      logits_[j] -= kLogitRate * std::clamp(horizon * gradient, -1.0, 1.0);
    }
  } else {
    return;
  }
  Softmax(logits_, steps_);
}

void LossWeights::UpdateChannels() {
  double total = 0;
  for (std::size_t c = 0; c < gains_.size(); ++c) {
    if (gains_[c] == 0 || spreads_[c] == 0) continue;
    const double error = std::max(std::sqrt(channel_errors_[c]), kLeastRelativeError * spreads_[c]);
    if (options_.balance > 0)
      gains_[c] = std::pow(spreads_[c] / error, options_.balance) / spreads_[c];
    total += std::pow(gains_[c] * error, 2) / static_cast<double>(gains_.size());
    if (options_.robust > 0) softness_[c] = 1 / (options_.robust * error);
  }
  for (std::size_t c = 0; c < gains_.size(); ++c) {
    if (gains_[c] == 0 || spreads_[c] == 0) continue;
    // A loss that stays near 1 keeps the optimiser's moments in step as the error falls.
    if (options_.balance > 0) gains_[c] /= std::sqrt(total);
    softness_[c] /= gains_[c];
  }
}

}  // namespace farstep::internal
