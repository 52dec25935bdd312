// Stepper as operations. model/dynamics.h has the equations.
#ifndef FARSTEP_EXPORT_LOWERED_MEMBER_H_
#define FARSTEP_EXPORT_LOWERED_MEMBER_H_

#include "export/program.h"
#include "model/dynamics.h"

namespace farstep::internal {

struct MemberState {
  Value logged;
  Value hidden;
};

struct MemberStep {
  MemberState next;
  Value outputs;
};

// The network's first `outputs` outputs.
Value LowerNetwork(const Network& network, Value inputs, std::size_t outputs);
// `low` and `high` are numbers or vectors of numbers. A NaN stays.
template <class Bound>
Value Clamp(Value value, const Bound& low, const Bound& high) {
  const Value above = IfLess(value, low, low, value);
  return IfLess(Lift(value, high), above, high, above);
}

MemberState LowerStart(const Dynamics& member, Value observation);
MemberStep LowerStep(const Dynamics& member, MemberState state, Value action);
// `row` is the number of observations before this one.
MemberState LowerCorrection(const Dynamics& member, MemberState state, Value observation,
                            Value row);

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_LOWERED_MEMBER_H_
