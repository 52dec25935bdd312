// Simulated logs with something wrong in the system, the controller or the logger.
#ifndef FARSTEP_BENCH_DIAGNOSIS_LOGGING_H_
#define FARSTEP_BENCH_DIAGNOSIS_LOGGING_H_

#include <cstddef>

#include "base/random.h"
#include "diagnosis/plants.h"
#include "farstep/data.h"

namespace farstep::bench {

inline constexpr std::size_t kHorizon = 50;

// The defaults are clean. Noise is in spreads.
struct Conditions {
  std::size_t logs = 10;
  std::size_t rows = 300;
  std::size_t rate = 1;  // Rows are this many times as many, over the same time.
  double sensor_noise = 0.02;
  double process_factor = 1;
  double amplitude = 1;         // Of the actions.
  double negative_damping = 0;  // Which the controller cancels.
  double hidden_coupling = 0;   // To a lightly damped mode that is not logged.
  Vector shifts = {0, 0};       // Rows by which each action acts late.
  double outlier_size = 0;      // In one state, on one row in 200.
  double odd_gain = 1;          // Of the first action, in one log.
  enum class Policy { kRandom, kConstant, kCollinear, kFeedback } policy = Policy::kRandom;
  // A further state that turns with the first.
  enum class Heading { kNone, kAngle, kQuaternion } heading = Heading::kNone;
  enum class Damage { kNone, kCopy, kGaps, kBlanks } damage = Damage::kNone;
};

struct Logs {
  Dataset data;
  double growth = 0;  // Of a small error over the horizon, under the true equations.
};

[[nodiscard]] Logs Record(const Plant& plant, const Conditions& conditions,
                          internal::Random random);

}  // namespace farstep::bench

#endif  // FARSTEP_BENCH_DIAGNOSIS_LOGGING_H_
