// The control command.
#ifndef FARSTEP_CONTROL_H_
#define FARSTEP_CONTROL_H_

namespace farstep {

struct ControlOptions {};

}  // namespace farstep

#endif  // FARSTEP_CONTROL_H_
