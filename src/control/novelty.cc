#include "control/novelty.h"

#include <algorithm>
#include <cmath>

#include "kernels/buffer.h"

namespace farstep::internal {
namespace {

// Keeps the sum finite for a column that never varied in training.
constexpr double kMostExcess = 1e4;

double Excess(double square) {
  const double excess = square < 1 ? 0 : square - 1;
  return excess > kMostExcess ? kMostExcess : excess;
}

}  // namespace

Novelty::Novelty(const Schema& schema, const Ensemble* model)
    : space_(schema), middles_(schema.state.size() + schema.action.size()), gains_(middles_) {
  for (std::size_t k = 0; model != nullptr && k < gains_.size(); ++k) {
    if (const auto range = model->FamiliarRange(k)) {
      middles_[k] = (range->low + range->high) / 2;
      gains_[k] = std::min(std::pow((range->high - range->low) / 2, -2), 1e100);
    }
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
      sums[l] += Excess(gain * distance * distance) + 0 * distance;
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
    for (std::size_t l = 0; l < lanes; ++l) sums[l] += Excess(scratch[l]);
  }
  for (std::size_t k = space_.size(); k < gains_.size(); ++k)
    add(arrays.actions + (k - space_.size()) * lanes, k);
}

}  // namespace farstep::internal
