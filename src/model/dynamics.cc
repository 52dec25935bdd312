#include "model/dynamics.h"

#include <utility>

namespace farstep::internal {

Dynamics::Dynamics(const Schema& schema, Form member_form)
    : form(std::move(member_form)),
      space(schema),
      actions(schema.action.size()),
      outputs(schema.output.size()),
      step({.inputs = state_inputs() + actions,
            .hidden = form.hidden,
            .outputs = variance_row() + (form.gaussian ? targets() : 0),
            .activation = form.activation,
            .linear_path = form.linear_path}),
      sensor_variance(space.tangent_size()) {
  if (form.history > 0) {
    corrector = Network({.inputs = corrector_state_inputs() + 2 * space.tangent_size(),
                         .hidden = form.corrector_hidden,
                         .outputs = space.tangent_size() + form.hidden_state,
                         .activation = Activation::kSilu,
                         .linear_path = true});
  }
  scaling.feature_center = scaling.feature_gain = std::vector<double>(space.feature_size());
  scaling.action_center = scaling.action_gain = std::vector<double>(actions);
  scaling.target_center = scaling.target_scale = std::vector<double>(targets());
  scaling.innovation_scale.resize(space.tangent_size());
  scaling.hidden_rate.resize(form.hidden_state);
  scaling.origin = space.Zero();
}

Dynamics HoldLast(const Schema& schema, const Dynamics& scaled) {
  Dynamics member(schema, {});
  for (std::size_t k = member.space.tangent_size(); k < member.targets(); ++k) {
    member.scaling.target_center[k] = scaled.scaling.target_center[k];
  }
  return member;
}

std::size_t Dynamics::parameters() const { return step.parameters() + corrector.parameters(); }

}  // namespace farstep::internal
