// Models whose weights are set by hand, and a closed loop on plant P.
#ifndef FARSTEP_TESTS_CONTROL_FIXTURES_H_
#define FARSTEP_TESTS_CONTROL_FIXTURES_H_

#include "farstep/controller.h"
#include "support/logs.h"

namespace farstep::internal {

// Nothing is scaled. Its states were trained within 100 of 0, and its actions within `reach`.
inline Ensemble Unscaled(const Schema& schema, const Form& form = {}, double reach = 1) {
  Dynamics member(schema, form);
  Scaling& scaling = member.scaling;
  for (auto* ones : {&scaling.feature_gain, &scaling.action_gain, &scaling.target_scale})
    std::ranges::fill(*ones, 1.0);
  Ensemble model{.schema = schema, .members = {member}, .horizon = 10};
  model.highest.resize(schema.state.size(), 100);
  model.highest.resize(schema.state.size() + schema.action.size(), reach);
  for (const double value : model.highest) model.lowest.push_back(-value);
  return model;
}

// The inputs of the first layer are the features, the hidden state, the actions and then 1.
inline float& Weight(Dynamics& member, std::size_t layer, std::size_t input, std::size_t output) {
  return member.step.weight(member.step.layers()[layer], input, output);
}

// x' = 0.9 x + 0.5 u.
inline Ensemble PlantP(const Form& form = {}, double reach = 1) {
  Ensemble model = Unscaled({.state = {"x"}, .action = {"u"}, .step = 0.01}, form, reach);
  Weight(model.members[0], 0, 0, 0) = -0.1F;
  Weight(model.members[0], 0, 1, 0) = 0.5F;
  return model;
}

struct Trace {
  Row states;  // After each action.
  Row actions;
};

inline Trace RunOnP(Controller& controller, int steps, std::size_t delay = 0) {
  Trace trace;
  double x = 0;
  for (int step = 0; step < steps; ++step) {
    trace.actions.push_back(controller.Act(Row{x}).action[0]);
    const std::size_t count = trace.actions.size();
    trace.states.push_back(x = 0.9 * x +
                               (count > delay ? 0.5 * trace.actions[count - 1 - delay] : 0));
  }
  return trace;
}

}  // namespace farstep::internal

#endif  // FARSTEP_TESTS_CONTROL_FIXTURES_H_
