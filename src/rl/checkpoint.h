// The file from which a run goes on.
#ifndef FARSTEP_RL_CHECKPOINT_H_
#define FARSTEP_RL_CHECKPOINT_H_

#include <functional>
#include <optional>
#include <string>

#include "farstep/model.h"
#include "model/archive.h"
#include "rl/plan.h"

namespace farstep::internal {

// It holds the run's settings and step, the model that an offline run fitted, and then the run's
// state. It is a scratch file: a build reads only its own version.
class PolicyCheckpoint {
 public:
  // Reads the plan's checkpoint, if it is to resume and there is one. Throws std::invalid_argument
  // if that is of a run with other settings, or past its last step. The plan must outlive this.
  explicit PolicyCheckpoint(const PolicyPlan& plan);

  // Calls `read` if there is a state to go on from, and returns whether there was.
  bool Restore(const std::function<void(ByteReader&)>& read);
  // Does nothing if the plan has no checkpoint.
  void Save(std::size_t step, const std::function<void(ByteWriter&)>& write) const;

  std::optional<Model> fitted;

 private:
  // Returns the step.
  std::size_t ReadHeader(ByteReader& reader, NamedSettings& settings);

  const PolicyPlan* plan_;
  std::optional<std::string> bytes_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_CHECKPOINT_H_
