#include "control/novelty.h"

#include <algorithm>
#include <cmath>

#include "control/checks.h"
#include "kernels/buffer.h"

namespace farstep::internal {
namespace {

// Keeps the sum finite for an action that never varied in training.
constexpr double kLargestGain = 1e100;

// Keeps a NaN.
double Positive(double value) { return value < 0 ? 0 : value; }

}  // namespace

Novelty::Novelty(const Schema& schema, const Ensemble* model)
    : space_(schema), middles_(schema.state.size() + schema.action.size()), gains_(middles_) {
  for (std::size_t k = 0; model != nullptr && k < gains_.size(); ++k) {
    // No plan changes these, and a large charge on all would drown their differences.
    const bool given = k < space_.size() ? model->lowest[k] == model->highest[k]
                                         : IsDisturbance(schema, schema.action[k - space_.size()]);
    const auto range = model->FamiliarRange(k);
    if (given || !range) continue;
    middles_[k] = (range->low + range->high) / 2;
    gains_[k] = std::min(std::pow((range->high - range->low) / 2, -2), kLargestGain);
  }
}

[[gnu::flatten]] FARSTEP_VECTORIZED void Novelty::Add(const StepArrays& arrays, double* sums,
                                                      double* scratch) const {
  const std::size_t lanes = arrays.lanes;
  const auto add = [&](const double* values, std::size_t k) {
    const double middle = middles_[k];
    const double gain = gains_[k];
    for (std::size_t l = 0; l < lanes; ++l) {
      const double distance = values[l] - middle;
      sums[l] += Positive(gain * distance * distance - 1);
    }
  };
  for (const StateSpace::Block& block : space_.blocks()) {
    const std::size_t c = block.columns[0];
    if (block.real() || gains_[c] == 0) {
      add(arrays.states + c * lanes, c);
      continue;
    }
    std::fill_n(scratch, lanes, 0.0);
    StateSpace::AddSquaredDistance(block, arrays.states, middles_.data(), gains_[c], scratch,
                                   lanes);
    for (std::size_t l = 0; l < lanes; ++l) sums[l] += Positive(scratch[l] - 1);
  }
  for (std::size_t k = space_.size(); k < gains_.size(); ++k)
    add(arrays.actions + (k - space_.size()) * lanes, k);
}

}  // namespace farstep::internal
