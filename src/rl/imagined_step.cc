#include "rl/imagined_step.h"

#include <algorithm>
#include <cmath>

#include "kernels/activation.h"
#include "kernels/gaussian.h"
#include "model/ensemble.h"

namespace farstep::internal {
namespace {

bool Gaussian(const Ensemble& ensemble) {
  return std::ranges::all_of(ensemble.members, [](auto& member) { return member.form.gaussian; });
}

bool HasHiddenState(const Dynamics& member) { return member.form.hidden_state > 0; }

}  // namespace

bool KnowsUncertainty(const Model& model) {
  return Gaussian(model.ensemble()) || model.ensemble().members.size() > 1;
}

ImaginedStep::ImaginedStep(const Model& model, std::span<const double> innovation,
                           std::size_t lanes, bool measure_uncertainty)
    : ensemble_(&model.ensemble()),
      innovation_(innovation),
      lanes_(lanes),
      measured_(measure_uncertainty),
      all_step_(measured_ || std::ranges::any_of(ensemble_->members, HasHiddenState)),
      members_(model, lanes),
      source_(ensemble_->members.front(), lanes),
      state_(ensemble_->space().size() * lanes),
      seen_(state_),
      change_(ensemble_->space().tangent_size() * lanes),
      sensor_noise_(ensemble_->space().tangent_size()),
      scratch_(change_.size()),
      uncertainty_(lanes) {}

void ImaginedStep::Start(std::span<const Window> windows, std::size_t past_rows) {
  source_.Reset(windows, past_rows);
  Unroll(members_, source_, 0, [](std::size_t /*step*/) {});
  members_.Mean(state_.data());
  std::ranges::copy(state_, seen_.begin());
}

void ImaginedStep::Step(const double* actions, Random& random) {
  if (ensemble_->history() > 0) {
    StepFilter(actions, random);
  } else {
    StepMember(actions, random);
  }
}

void ImaginedStep::StepFilter(const double* actions, Random& random) {
  members_.Step(actions);
  if (measured_) MeasureUncertainty();
  members_.Mean(state_.data());
  Spread(innovation_);
  Perturb(state_, random);
  members_.Correct(state_.data());
  members_.Mean(seen_.data());
}

void ImaginedStep::StepMember(const double* actions, Random& random) {
  const std::size_t pick = random.Below(members_.size());
  for (std::size_t m = 0; m < members_.size(); ++m) {
    if (m != pick && !all_step_) continue;
    std::ranges::copy(state_, members_[m].state());
    members_[m].Step(actions);
  }
  if (measured_) MeasureUncertainty();
  const Dynamics& member = ensemble_->members[pick];
  std::copy_n(members_[pick].state(), state_.size(), state_.begin());
  if (member.form.gaussian) {
    ReadProcessNoise(pick);
    Perturb(state_, random);
  }
  std::ranges::copy(state_, seen_.begin());
  if (std::ranges::max(member.sensor_variance) <= 0) return;
  for (std::size_t c = 0; c < sensor_noise_.size(); ++c) {
    sensor_noise_[c] = member.scaling.target_scale[c] * std::sqrt(member.sensor_variance[c]);
  }
  Spread(sensor_noise_);
  Perturb(seen_, random);
}

void ImaginedStep::MeasureUncertainty() {
  const bool gaussian = Gaussian(*ensemble_);
  if (!gaussian) members_.Mean(seen_.data());
  std::ranges::fill(uncertainty_, 0.0F);
  for (std::size_t m = 0; m < members_.size(); ++m) {
    if (gaussian) {
      ReadProcessNoise(m);
    } else {
      ensemble_->space().Minus(members_[m].state(), seen_.data(), change_.data(), lanes_);
    }
    for (std::size_t l = 0; l < lanes_; ++l) {
      double square = 0;
      for (std::size_t i = l; i < change_.size(); i += lanes_) square += change_[i] * change_[i];
      // In this order, a NaN stays.
      uncertainty_[l] = std::max(static_cast<float>(std::sqrt(square)), uncertainty_[l]);
    }
  }
}

void ImaginedStep::ReadProcessNoise(std::size_t member) {
  const Dynamics& dynamics = ensemble_->members[member];
  BoundVariance(members_[member].head() + dynamics.variance_row() * lanes_, scratch_.size(),
                scratch_.data(), nullptr);
  Spread(std::span(dynamics.scaling.target_scale).first(sensor_noise_.size()));
  for (std::size_t i = 0; i < change_.size(); ++i) change_[i] *= std::sqrt(scratch_[i]);
}

void ImaginedStep::Spread(std::span<const double> deviations) {
  for (std::size_t c = 0; c < deviations.size(); ++c) {
    std::fill_n(&change_[c * lanes_], lanes_, deviations[c]);
  }
}

void ImaginedStep::Perturb(Doubles& state, Random& random) {
  FillNormal(random, scratch_.size(), scratch_.data());
  for (std::size_t i = 0; i < change_.size(); ++i) change_[i] *= scratch_[i];
  ensemble_->space().Plus(state.data(), change_.data(), state.data(), lanes_);
}

}  // namespace farstep::internal
