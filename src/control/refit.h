// The model of the learning loop.
#ifndef FARSTEP_CONTROL_REFIT_H_
#define FARSTEP_CONTROL_REFIT_H_

#include <optional>
#include <span>

#include "base/monitor.h"
#include "base/random.h"
#include "base/team.h"
#include "farstep/control.h"
#include "fit/growing_ensemble.h"

namespace farstep::internal {

// Throws std::invalid_argument.
void CheckLearnOptions(const LearnOptions& options);

// Leaves out the members whose held-out error is far above the best one's.
[[nodiscard]] Model KeepElites(Grown grown);

// Trains `last` further, or a new model. The random episodes, which come first, decide the history
// and the loss horizon, so the same rows are held out every time.
[[nodiscard]] Model RefitForControl(const Schema& schema, std::span<const Episode> episodes,
                                    const std::optional<Model>& last, const LearnOptions& options,
                                    Random random, Team& team, Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_REFIT_H_
