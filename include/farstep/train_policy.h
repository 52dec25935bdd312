// The train_policy command.
#ifndef FARSTEP_TRAIN_POLICY_H_
#define FARSTEP_TRAIN_POLICY_H_

namespace farstep {

struct TrainPolicyOptions {};

}  // namespace farstep

#endif  // FARSTEP_TRAIN_POLICY_H_
