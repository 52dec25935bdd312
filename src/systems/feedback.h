// What chooses the actions of a logged episode.
#ifndef FARSTEP_SYSTEMS_FEEDBACK_H_
#define FARSTEP_SYSTEMS_FEEDBACK_H_

#include <cstdint>
#include <vector>

#include "farstep/system.h"

namespace farstep::internal {

struct EpisodeDraw {
  std::uint64_t reset_seed;
  Feedback feedback;  // With dither and bounds. It passes on values that are not finite.
  bool own;           // Whether it is the system's own controller.
};

[[nodiscard]] EpisodeDraw DrawEpisode(const System& system, const SimulateOptions& options,
                                      std::uint64_t number);

// What stands for the action before an episode's first: the nearest to 0 that the bounds allow.
[[nodiscard]] std::vector<double> IdleAction(const SystemInfo& info);

// Lets a controller of the columns `own` work on the columns `other`. Throws
// std::invalid_argument if those lack one of its states, or have an action that it does not give.
[[nodiscard]] Feedback OnColumns(Feedback feedback, const Schema& own, const Schema& other);

}  // namespace farstep::internal

#endif  // FARSTEP_SYSTEMS_FEEDBACK_H_
