#include "model/stepper.h"

#include <algorithm>

namespace farstep::internal {

Stepper::Stepper(const Dynamics& dynamics, std::size_t lanes, std::size_t taped_steps,
                 std::size_t taped_corrections)
    : dynamics_(&dynamics),
      lanes_(lanes),
      outputs_(dynamics.outputs * lanes),
      step_(dynamics.step, lanes, taped_steps),
      corrector_(dynamics.corrector, lanes, taped_corrections) {
  const StateSpace& space = dynamics.space;
  const std::size_t frames = taped_steps + taped_corrections;
  const bool curved = !std::ranges::all_of(space.blocks(), &StateSpace::Block::real);
  state_size_ = frames > 0 && curved ? space.size() * lanes : 0;
  change_size_ = frames > 0 && curved ? space.tangent_size() * lanes : 0;
  hidden_size_ = frames > 0 ? dynamics.form.hidden_state * lanes : 0;
  states_.resize(frames * state_size_ + space.size() * lanes);
  changes_.resize(frames * change_size_ + space.tangent_size() * lanes);
  innovations_.resize(taped_corrections * change_size_ + space.tangent_size() * lanes);
  hidden_.resize(frames * hidden_size_ + dynamics.form.hidden_state * lanes);
  if (!dynamics.form.delta) {
    for (const double value : dynamics.scaling.origin)
      origin_.resize(origin_.size() + lanes, value);
  }
}

void Stepper::Start(const double* observation) {
  frame_ = steps_ = corrections_ = earlier_corrections_ = 0;
  std::copy_n(observation, dynamics_->space.size() * lanes_, state());
  dynamics_->space.Normalize(state(), lanes_);
  std::fill_n(hidden(), dynamics_->form.hidden_state * lanes_, 0.0F);
}

void Stepper::Save(double* state_copy, float* hidden_copy) {
  std::copy_n(state(), dynamics_->space.size() * lanes_, state_copy);
  std::copy_n(hidden(), dynamics_->form.hidden_state * lanes_, hidden_copy);
}

void Stepper::Resume(const double* state_copy, const float* hidden_copy) {
  Start(state_copy);
  std::copy_n(hidden_copy, dynamics_->form.hidden_state * lanes_, hidden());
  earlier_corrections_ = dynamics_->form.history;
}

void Stepper::Branch(const Stepper& one) {
  frame_ = steps_ = corrections_ = earlier_corrections_ = 0;
  for (std::size_t c = 0; c < one.states_.size(); ++c)
    std::fill_n(state() + c * lanes_, lanes_, one.states_[c]);
  for (std::size_t k = 0; k < one.hidden_.size(); ++k)
    std::fill_n(hidden() + k * lanes_, lanes_, one.hidden_[k]);
}

void Stepper::WriteStateInputs(float* inputs) {
  const Dynamics& model = *dynamics_;
  model.space.Features(state(), model.scaling.feature_center.data(),
                       model.scaling.feature_gain.data(), inputs, lanes_);
  std::copy_n(hidden(), model.form.hidden_state * lanes_,
              inputs + model.space.feature_size() * lanes_);
}

FARSTEP_VECTORIZED void Stepper::Advance(const double* from, const float* hidden_change,
                                         const double* rate) {
  const std::size_t lanes = lanes_;
  const double* by = change();
  const float* z = hidden();
  ++frame_;
  dynamics_->space.Plus(from, by, state(), lanes);
  float* next = hidden();
  for (std::size_t k = 0; k < dynamics_->form.hidden_state; ++k) {
    const float pace = rate != nullptr ? static_cast<float>(rate[k]) : 1;
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) {
      const float value = z[i] + pace * hidden_change[i];
      const float above = value < -kHiddenBound ? -kHiddenBound : value;
      next[i] = above > kHiddenBound ? kHiddenBound : above;
    }
  }
}

FARSTEP_VECTORIZED void Stepper::Step(const double* action) {
  const Dynamics& model = *dynamics_;
  const Scaling& scaling = model.scaling;
  const std::size_t lanes = lanes_;
  const std::size_t channels = model.space.tangent_size();
  float* inputs = step_.inputs(steps_);
  WriteStateInputs(inputs);
  inputs += model.state_inputs() * lanes;
  for (std::size_t k = 0; k < model.actions; ++k) {
    const double center = scaling.action_center[k];
    const double gain = scaling.action_gain[k];
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) {
      inputs[i] = static_cast<float>((action[i] - center) * gain);
    }
  }
  const float* head = head_ = step_.Run(steps_++);

  for (std::size_t k = 0; k < model.targets(); ++k) {
    double* target = k < channels ? change() + k * lanes : &outputs_[(k - channels) * lanes];
    const double center = scaling.target_center[k];
    const double scale = scaling.target_scale[k];
    for (std::size_t l = 0; l < lanes; ++l) target[l] = center + scale * head[k * lanes + l];
  }
  for (const auto [channel, source, gain] : model.form.integrals) {
    const double* speed = state() + model.space.BlockOfChannel(source).columns[0] * lanes;
    const double* speed_change = change() + source * lanes;
    double* target = change() + channel * lanes;
    for (std::size_t l = 0; l < lanes; ++l) target[l] += gain * (speed[l] + 0.5 * speed_change[l]);
  }
  Advance(model.form.delta ? state() : origin_.data(), head + model.targets() * lanes,
          scaling.hidden_rate.data());
}

float Stepper::Fade(std::size_t correction) const {
  return 1 / static_cast<float>(
                 std::min(earlier_corrections_ + correction + 1, dynamics_->form.history) + 1);
}

FARSTEP_VECTORIZED void Stepper::Correct(const double* observation) {
  const Dynamics& model = *dynamics_;
  if (model.form.history == 0) {
    Start(observation);
    return;
  }
  const std::size_t lanes = lanes_;
  const std::size_t channels = model.space.tangent_size();
  double* innovation = &innovations_[corrections_ * change_size_];
  model.space.Minus(observation, state(), innovation, lanes);
  float* inputs = corrector_.inputs(corrections_);
  if (model.corrector_state_inputs() > 0) WriteStateInputs(inputs);
  inputs += model.corrector_state_inputs() * lanes;
  const float fade = Fade(corrections_);
  for (std::size_t k = 0; k < channels; ++k) {
    const double gain = Inverse(model.scaling.innovation_scale[k]);
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) {
      inputs[i] = static_cast<float>(innovation[i] * gain);
      inputs[channels * lanes + i] = fade * inputs[i];
    }
  }
  const float* correction = corrector_.Run(corrections_++);

  double* by = change();
  for (std::size_t k = 0; k < channels; ++k) {
    const double scale = model.scaling.innovation_scale[k];
    // A channel that never changed in training has no noise to filter.
    const double follow = scale > 0 ? 0 : 1;
    for (std::size_t i = k * lanes; i < (k + 1) * lanes; ++i) {
      by[i] = scale * correction[i] + follow * innovation[i];
    }
  }
  Advance(state(), correction + channels * lanes, nullptr);
}

}  // namespace farstep::internal
