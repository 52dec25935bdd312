// A built-in system's return, as a cost.
#ifndef FARSTEP_CONTROL_SYSTEM_REWARD_H_
#define FARSTEP_CONTROL_SYSTEM_REWARD_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "control/checks.h"
#include "control/targets.h"
#include "farstep/system.h"
#include "kernels/buffer.h"

namespace farstep::internal {

// For one particle's forecast of a block of plans.
class SystemReward {
 public:
  // Throws std::invalid_argument unless the system has a known reward and the schema's columns.
  SystemReward(const System& system, const Schema& schema, std::size_t lanes);

  void Start();
  // Subtracts the step's reward, in the lanes whose episode has not ended before it.
  void Add(StepArrays arrays, double* costs);

 private:
  const Equations* equations_;
  bool terminates_;
  ColumnMap map_;
  Doubles states_;  // In the system's order.
  Doubles actions_;
  Doubles rewards_;
  Doubles going_;
  std::vector<std::uint8_t> ended_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_SYSTEM_REWARD_H_
