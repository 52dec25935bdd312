#include "control/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "control/checks.h"
#include "kernels/buffer.h"

namespace farstep::internal {

Targets::Targets(const Settings& settings)
    : space_(settings.schema), actions_(settings.schema.action.size()) {
  const Schema& schema = settings.schema;
  const ControllerOptions& options = settings.options;
  for (const auto* names : {&schema.state, &schema.action, &schema.output})
    names_.insert(names_.end(), names->begin(), names->end());
  weights_.resize(names_.size());
  rows_.resize(settings.steps() * names_.size());
  std::vector<double> zero = space_.Zero();
  zero.resize(names_.size());
  for (const double& value : zero) signals_.emplace_back(settings.steps() + 1).Set({&value, 1});

  for (const auto& [name, weight] : options.weight) {
    std::optional<double>& shared = weights_[Leader(PlaceOf(names_, name, "weight"))];
    if (!(std::isfinite(weight) && weight >= 0) || shared.value_or(weight) != weight) {
      throw std::invalid_argument(
          fmt::format("The weight of \"{}\" is {}. Give a number that is not negative, and only "
                      "one for a quaternion.",
                      name, weight));
    }
    shared = weight;
  }
  for (const auto& [name, value] : options.target) Set(name, {&value, 1});
  for (const Quaternion& parts : schema.quaternions) {
    const auto named = [&](const std::string& part) { return options.target.contains(part); };
    if (std::ranges::count_if(parts, named) % 4 == 0) continue;
    throw std::invalid_argument(fmt::format(
        "target names a part of the quaternion {},{},{},{}. Give all four of its columns.",
        parts[0], parts[1], parts[2], parts[3]));
  }
  if (!options.reward.empty()) reward_ = PlaceOf(schema.output, options.reward, "reward");
}

std::size_t Targets::Leader(std::size_t column) const {
  for (const StateSpace::Block& block : space_.blocks()) {
    if (std::ranges::count(std::span(block.columns).first(block.size()), column) > 0)
      return block.columns[0];
  }
  return column;
}

void Targets::Set(std::string_view column, std::span<const double> values) {
  const std::size_t c = PlaceOf(names_, column, "target");
  CheckFinite("target", column, values);
  signals_[c].Set(values);
  std::optional<double>& weight = weights_[Leader(c)];
  weight = weight.value_or(1);
}

bool Targets::empty() const {
  return !reward_ && std::ranges::none_of(weights_, [](auto weight) { return weight > 0; });
}

void Targets::Prepare() {
  const std::size_t width = names_.size();
  for (std::size_t step = 0; step < rows_.size() / width; ++step) {
    for (std::size_t c = 0; c < width; ++c)
      rows_[step * width + c] = signals_[c][c < space_.size() ? step + 1 : step];
  }
}

FARSTEP_VECTORIZED void Targets::Add(std::size_t step, const StepArrays& arrays,
                                     double* costs) const {
  const std::size_t lanes = arrays.lanes;
  const double* row = &rows_[step * names_.size()];
  for (const StateSpace::Block& block : space_.blocks()) {
    const double weight = weights_[block.columns[0]].value_or(0);
    if (weight > 0) StateSpace::AddSquaredDistance(block, arrays.states, row, weight, costs, lanes);
  }
  for (std::size_t c = space_.size(); c < names_.size(); ++c) {
    const double weight = weights_[c].value_or(0);
    if (weight == 0) continue;
    const std::size_t k = c - space_.size();
    const double* values =
        k < actions_ ? arrays.actions + k * lanes : arrays.outputs + (k - actions_) * lanes;
    const double goal = row[c];
    for (std::size_t l = 0; l < lanes; ++l)
      costs[l] += weight * (values[l] - goal) * (values[l] - goal);
  }
  if (!reward_) return;
  const double* rewards = arrays.outputs + *reward_ * lanes;
  for (std::size_t l = 0; l < lanes; ++l) costs[l] -= rewards[l];
}

}  // namespace farstep::internal
