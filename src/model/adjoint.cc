#include "model/adjoint.h"

#include <algorithm>
#include <cmath>

namespace farstep::internal {

Adjoint::Adjoint(Stepper& stepper, std::size_t taped_steps, std::size_t taped_corrections)
    : stepper_(&stepper),
      step_(stepper.step_, taped_steps),
      corrector_(stepper.corrector_, taped_corrections),
      state_gradient_(stepper.dynamics_->space.tangent_size() * stepper.lanes_),
      change_gradient_(state_gradient_),
      hidden_gradient_(stepper.dynamics_->form.hidden_state * stepper.lanes_) {}

void Adjoint::Reset() {
  std::ranges::fill(state_gradient_, 0.0F);
  std::ranges::fill(hidden_gradient_, 0.0F);
  step_.Reset();
  corrector_.Reset();
}

FARSTEP_VECTORIZED void Adjoint::UndoAdvance(float* hidden_change_gradient, const double* rate) {
  const Dynamics& model = *stepper_->dynamics_;
  const std::size_t lanes = stepper_->lanes_;
  const float* z = stepper_->hidden();
  float* gradient = hidden_gradient_.data();
  for (std::size_t k = 0; k < model.form.hidden_state; ++k) {
    const float pace = rate != nullptr ? static_cast<float>(rate[k]) : 1;
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) {
      gradient[i] *= std::abs(z[i]) < kHiddenBound ? 1.0F : 0.0F;
      hidden_change_gradient[i] = pace * gradient[i];
    }
  }
  --stepper_->frame_;
  model.space.PlusAdjoint(stepper_->change(), state_gradient(), change_gradient_.data(), lanes);
}

FARSTEP_VECTORIZED void Adjoint::UndoStateInputs(const float* input_gradient) {
  const Dynamics& model = *stepper_->dynamics_;
  model.space.FeaturesAdjoint(stepper_->state(), model.scaling.feature_gain.data(), input_gradient,
                              state_gradient(), stepper_->lanes_);
  input_gradient += model.space.feature_size() * stepper_->lanes_;
  for (std::size_t i = 0; i < hidden_gradient_.size(); ++i)
    hidden_gradient_[i] += input_gradient[i];
}

FARSTEP_VECTORIZED void Adjoint::UndoStep() {
  const Dynamics& model = *stepper_->dynamics_;
  const std::size_t lanes = stepper_->lanes_;
  float* head = head_gradient();
  float* change = change_gradient_.data();
  UndoAdvance(head + model.targets() * lanes, model.scaling.hidden_rate.data());
  if (!model.form.delta) std::ranges::fill(state_gradient_, 0.0F);
  for (std::size_t k = model.form.integrals.size(); k-- > 0;) {
    const auto [channel, source, gain] = model.form.integrals[k];
    for (std::size_t l = 0; l < lanes; ++l) {
      const float speed_gradient = static_cast<float>(gain) * change[channel * lanes + l];
      state_gradient_[source * lanes + l] += speed_gradient;
      change[source * lanes + l] += 0.5F * speed_gradient;
    }
  }
  for (std::size_t k = 0; k < model.space.tangent_size(); ++k) {
    const auto scale = static_cast<float>(model.scaling.target_scale[k]);
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) head[i] = scale * change[i];
  }
  // The first step starts from data, which has no use for a gradient.
  const bool first = --stepper_->steps_ == 0;
  const float* inputs = step_.Run(stepper_->steps_, first ? 0 : model.state_inputs());
  if (!first) UndoStateInputs(inputs);
}

FARSTEP_VECTORIZED void Adjoint::UndoCorrection() {
  const Dynamics& model = *stepper_->dynamics_;
  const std::size_t lanes = stepper_->lanes_;
  const std::size_t channels = model.space.tangent_size();
  float* correction = corrector_.output_gradient();
  float* change = change_gradient_.data();
  UndoAdvance(correction + channels * lanes, nullptr);
  for (std::size_t k = 0; k < channels; ++k) {
    const auto scale = static_cast<float>(model.scaling.innovation_scale[k]);
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) correction[i] = scale * change[i];
  }
  const std::size_t slot = --stepper_->corrections_;
  const float* inputs = corrector_.Run(slot, model.corrector.shape().inputs);
  if (model.corrector_state_inputs() > 0) UndoStateInputs(inputs);
  inputs += model.corrector_state_inputs() * lanes;

  const float fade = stepper_->Fade(slot);
  for (std::size_t k = 0; k < channels; ++k) {
    const auto gain = static_cast<float>(Inverse(model.scaling.innovation_scale[k]));
    for (std::size_t i = k * lanes; gain > 0 && i < (k + 1) * lanes; ++i) {
      change[i] = gain * (inputs[i] + fade * inputs[channels * lanes + i]);
    }
  }
  model.space.MinusAdjoint(&stepper_->innovations_[slot * stepper_->change_size_], change,
                           state_gradient(), lanes);
}

}  // namespace farstep::internal
