// One member of a model. Every kind of model is a case of it.
#ifndef FARSTEP_MODEL_DYNAMICS_H_
#define FARSTEP_MODEL_DYNAMICS_H_

#include <cstddef>
#include <vector>

#include "data/state_space.h"
#include "farstep/data.h"
#include "farstep/settings.h"
#include "kernels/buffer.h"
#include "nn/network.h"

namespace farstep::internal {

// With the logged state s, the hidden state z and the action a:
//
//   head = step([features(s); z; a])
//   s'   = s ⊞ (center + scale * head + integrals)    or, in true-state form, origin ⊞ (...)
//   z'   = clamp(z + hidden_rate * head)
//
// and, for each past observation y, with e = (y ⊟ s) / innovation_scale after t earlier rows:
//
//   gain = corrector([features(s); z; e; e / (t + 1)])    a linear corrector sees e alone
//   s    = s ⊞ (innovation_scale * gain),   z = clamp(z + gain)

// z never leaves this range, so it cannot blow up; inside it, linear dynamics are exact.
inline constexpr float kHiddenBound = 16;

// Adds gain * (v + v') / 2 to the change of `channel`, where v is the real channel `source`.
struct Integral {
  std::size_t channel;
  std::size_t source;
  double gain;
  bool operator==(const Integral&) const = default;
};

struct Form {
  std::vector<int> hidden;
  Activation activation = Activation::kRelu;
  bool linear_path = false;
  bool delta = true;
  bool gaussian = false;
  std::size_t hidden_state = 0;
  std::size_t history = 0;  // With 0 there is no corrector, and an observation starts afresh.
  std::vector<int> corrector_hidden;
  std::vector<Integral> integrals;
  bool operator==(const Form&) const = default;
};

// A gain of 0 leaves an input out, and a scale of 0 holds a target at its center.
struct Scaling {
  std::vector<double> feature_center;
  std::vector<double> feature_gain;
  std::vector<double> action_center;
  std::vector<double> action_gain;
  std::vector<double> target_center;  // The state's channels, and then the outputs.
  std::vector<double> target_scale;
  std::vector<double> innovation_scale;
  std::vector<double> hidden_rate;
  std::vector<double> origin;
};

struct Dynamics {
  // Holds the last state: all weights and scales are zero.
  Dynamics(const Schema& schema, Form member_form);

  // The head's rows are the targets, z, and for a Gaussian head the targets' raw variances.
  [[nodiscard]] std::size_t targets() const { return space.tangent_size() + outputs; }
  [[nodiscard]] std::size_t variance_row() const { return targets() + form.hidden_state; }
  // The networks' inputs that depend on the state: features(s) and z.
  [[nodiscard]] std::size_t state_inputs() const {
    return space.feature_size() + form.hidden_state;
  }
  // How many of them come first in the corrector's input.
  [[nodiscard]] std::size_t corrector_state_inputs() const {
    return form.corrector_hidden.empty() ? 0 : state_inputs();
  }
  [[nodiscard]] std::size_t parameters() const;

  Form form;
  StateSpace space;
  std::size_t actions;
  std::size_t outputs;
  Scaling scaling;
  Network step;
  Network corrector;
  // By channel, in units of target_scale squared. Only a Gaussian head that was trained over
  // several steps can tell it from process noise; otherwise it is 0.
  std::vector<double> sensor_variance;
};

// Repeats the current state. Outputs are not fed back, so they stay at their mean in `scaled`.
[[nodiscard]] Dynamics HoldLast(const Schema& schema, const Dynamics& scaled);

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_DYNAMICS_H_
