// A model's mean forecast as one program, from which exports are printed and Jacobians computed.
#ifndef FARSTEP_EXPORT_LOWERED_MODEL_H_
#define FARSTEP_EXPORT_LOWERED_MODEL_H_

#include <cstddef>
#include <string>
#include <vector>

#include "export/derivative.h"
#include "export/program.h"
#include "model/ensemble.h"

namespace farstep::internal {

// The full state x is the logged state of each member, and then the hidden state of each.
struct LoweredModel {
  explicit LoweredModel(const Ensemble& model);
  LoweredModel(const LoweredModel&) = delete;
  LoweredModel& operator=(const LoweredModel&) = delete;

  const Ensemble* ensemble;
  Program program;
  Function start;   // observation -> x
  Function update;  // x, action, observation, row -> next_x, state
  Function step;    // x, action -> next_x, state, outputs

  // x, action -> next_x, y, where y is the state at x and then the outputs.
  Function system;
  Derivative system_derivative;  // Of both results by both inputs.

  // x, action -> drift. Its derivative is that of `system` in the fewest coordinates: a rotation
  // has three, and members that go on from their mean share one logged state.
  Function local;
  Derivative local_derivative;
  std::vector<std::string> coordinates;
  std::vector<std::string> measurements;
};

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_LOWERED_MODEL_H_
