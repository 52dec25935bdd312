// One step of a model as a policy would meet it, with the uncertainty of that step.
#ifndef FARSTEP_RL_IMAGINED_STEP_H_
#define FARSTEP_RL_IMAGINED_STEP_H_

#include <cstddef>
#include <span>

#include "base/random.h"
#include "farstep/model.h"
#include "kernels/buffer.h"
#include "model/unroll.h"
#include "rl/filter.h"

namespace farstep::internal {

// A model without history steps by one member, drawn anew each time, with its process noise. The
// policy sees that state with the member's sensor noise, if it has learned any.
//
// With history, the policy sees the filter's estimate. An estimate moves by the filter's gain times
// what it failed to foresee, which for a good filter is white noise. So each step draws such an
// innovation, adds it to the forecast as an observation, and corrects every member by it.
//
// Arrays are [rows][lanes].
class ImaginedStep {
 public:
  // `innovation` is its deviation by channel.
  ImaginedStep(const Model& model, std::span<const double> innovation, std::size_t lanes,
               bool measure_uncertainty);

  // From the last past row of each window.
  void Start(std::span<const Window> windows, std::size_t past_rows);
  void Step(const double* actions, Random& random);

  [[nodiscard]] const double* seen() const { return seen_.data(); }
  // In the states' units: the largest norm of a member's predicted deviation, as in MOPO (Yu et
  // al., 2020), or without a Gaussian head the largest distance of a member from their mean.
  [[nodiscard]] const Floats& uncertainty() const { return uncertainty_; }

 private:
  void StepFilter(const double* actions, Random& random);
  void StepMember(const double* actions, Random& random);
  void MeasureUncertainty();
  // These set `change_` to deviations, by which Perturb then moves a state at random.
  void ReadProcessNoise(std::size_t member);
  void Spread(std::span<const double> deviations);
  void Perturb(Doubles& state, Random& random);

  const Ensemble* ensemble_;
  std::span<const double> innovation_;
  std::size_t lanes_;
  bool measured_;
  bool all_step_;
  Members members_;
  LogSource source_;
  Doubles state_;
  Doubles seen_;
  Doubles change_;
  std::vector<double> sensor_noise_;
  Floats scratch_;
  Floats uncertainty_;
};

// Whether it has a Gaussian head, or members to disagree.
[[nodiscard]] bool KnowsUncertainty(const Model& model);

}  // namespace farstep::internal

#endif  // FARSTEP_RL_IMAGINED_STEP_H_
