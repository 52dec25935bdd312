// Running a model's members together, over blocks of windows.
#ifndef FARSTEP_MODEL_ROLLOUT_H_
#define FARSTEP_MODEL_ROLLOUT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/team.h"
#include "farstep/model.h"
#include "model/ensemble.h"
#include "model/stepper.h"
#include "model/unroll.h"

namespace farstep::internal {

// A runner for Unroll. Each member keeps its own hidden state and filter; only s is averaged or
// swapped. Only the constructor allocates.
class Rollout {
 public:
  Rollout(const Ensemble& ensemble, std::size_t lanes,
          Propagation propagation = Propagation::kExpectation);

  // Lane l samples from the stream of window `first_window + l`.
  void Seed(std::uint64_t seed, std::size_t first_window);

  void Start(const double* observation);
  void Step(const double* action);
  void Correct(const double* observation);
  // Combines the members after a step that no observation follows.
  void Propagate();
  // Combines them without changing any.
  void Average();

  // After Propagate or Average.
  [[nodiscard]] const double* state() const { return state_; }
  [[nodiscard]] const double* outputs() const { return outputs_.data(); }

 private:
  void Sample();
  void Share();

  const Ensemble* ensemble_;
  std::size_t lanes_;
  Propagation propagation_;
  std::vector<Stepper> steppers_;
  std::vector<const double*> member_states_;
  const double* state_ = nullptr;
  Doubles combined_;
  Doubles outputs_;
  std::vector<Random> streams_;
  std::vector<std::size_t> picks_;
  Floats variances_;
  Doubles noise_;
};

struct SweepOptions {
  std::size_t past_rows = 1;
  Propagation propagation = Propagation::kExpectation;
  std::uint64_t seed = 0;
};

// Where a sweep stands. The block is source.windows(); those with steps <= step have ended.
struct SweepStep {
  std::size_t share;
  std::size_t first_window;
  std::size_t step;
  LogSource& source;
  const Rollout& rollout;
};

// Windows are dealt into this many shares. One thread goes through a share in order, so sums that
// are kept by share do not depend on the team.
inline constexpr std::size_t kSweepShares = 16;

// Forecasts every window, and calls `visit` after each step of each block.
void Sweep(const Ensemble& ensemble, std::span<const Window> windows, const SweepOptions& options,
           Team& team, const std::function<void(const SweepStep&)>& visit);

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_ROLLOUT_H_
