#include "train/noise_trainer.h"

#include <algorithm>
#include <cmath>

#include "kernels/activation.h"
#include "kernels/adam.h"

namespace farstep::internal {
namespace {

// These logarithms have far to go, and the networks' rate can be a thousand times too slow.
constexpr double kRate = 5e-3;
// While q is still far too large, a low retention would make up for it, and be slow to recover.
constexpr double kRetentionHeldFor = 0.4;
constexpr double kFirstSensorVariance = 0.2;
constexpr float kMostLogRetention = 0.5F;

}  // namespace

NoiseTrainer::NoiseTrainer(Dynamics& dynamics, std::size_t horizon)
    : dynamics_(&dynamics),
      active_(dynamics.form.gaussian && horizon > 1),
      sums_(NoiseModel::kRows * dynamics.space.tangent_size()),
      values_(Padded(sums_.size())),
      logarithms_(values_),
      gradient_(values_),
      mean_(values_),
      square_(values_) {
  if (!active_) return;
  for (std::size_t c = 0; c < dynamics.sensor_variance.size(); ++c) {
    const double known = dynamics.sensor_variance[c];
    logarithms_[c] = static_cast<float>(std::log(known > 0 ? known : kFirstSensorVariance));
  }
  Publish();
}

void NoiseTrainer::Update(std::span<const std::unique_ptr<BlockLoss>> blocks, double progress) {
  if (!active_) return;
  std::ranges::fill(sums_, 0.0);
  for (const auto& block : blocks) block->AddNoiseGradient(sums_);
  if (!std::ranges::all_of(sums_, [](double sum) { return std::isfinite(sum); })) return;
  const std::size_t channels = dynamics_->space.tangent_size();
  const std::size_t learned = dynamics_->form.history > 0 ? NoiseModel::kRows : NoiseModel::kStart;
  std::copy_n(sums_.begin(), learned * channels, gradient_.begin());
  if (progress < kRetentionHeldFor)
    std::fill_n(&gradient_[NoiseModel::kRetention * channels], channels, 0.0F);
  ApplyAdam(MakeAdamStep(++updates_, kRate * std::max(1 - progress, 0.02), 0, 0.9, 0.999),
            gradient_.data(), gradient_.size(), mean_.data(), square_.data(), logarithms_.data());
  Publish();
}

void NoiseTrainer::Publish() {
  const std::size_t channels = dynamics_->space.tangent_size();
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    const float most =
        i / channels == NoiseModel::kRetention ? kMostLogRetention : kMostLogVariance;
    logarithms_[i] = std::clamp(logarithms_[i], kLeastLogVariance, most);
    values_[i] = std::exp(logarithms_[i]);
  }
  std::copy_n(values_.begin(), channels, dynamics_->sensor_variance.begin());
}

}  // namespace farstep::internal
