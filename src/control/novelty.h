// How far forecasts stray from the training data.
#ifndef FARSTEP_CONTROL_NOVELTY_H_
#define FARSTEP_CONTROL_NOVELTY_H_

#include <vector>

#include "control/targets.h"
#include "data/state_space.h"
#include "model/ensemble.h"

namespace farstep::internal {

// Each column adds d^2 - 1 where that is positive, with d its distance from the middle of its
// familiar range, in half-widths. A value that is not finite makes the sum so too.
class Novelty {
 public:
  // Without a model, every finite value is familiar.
  Novelty(const Schema& schema, const Ensemble* model);

  // `scratch` has room for the lanes.
  void Add(const StepArrays& arrays, double* sums, double* scratch) const;

 private:
  StateSpace space_;
  std::vector<double> middles_;  // Of the states, and then the actions.
  std::vector<double> gains_;    // 1 / half-width^2, or 0 for a column that is not checked.
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_NOVELTY_H_
