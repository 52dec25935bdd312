#include "control/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "data/checks.h"

namespace farstep::internal {

std::size_t CheckCount(std::string_view option, int value, int least, int most) {
  if (value >= least && value <= most) return value;
  throw std::invalid_argument(fmt::format("{} is {}. Give {} to {}.", option, value, least, most));
}

void CheckFinite(std::string_view option, std::string_view column, std::span<const double> values) {
  if (!values.empty() && std::ranges::all_of(values, [](double v) { return std::isfinite(v); }))
    return;
  throw std::invalid_argument(fmt::format("The {} of \"{}\" is {}. Give finite numbers.", option,
                                          column, values.empty() ? "empty" : "not finite"));
}

std::size_t PlaceOf(const std::vector<std::string>& columns, std::string_view name,
                    std::string_view option) {
  const auto found = std::ranges::find(columns, name);
  if (found != columns.end()) return found - columns.begin();
  throw std::invalid_argument(
      fmt::format("{} names \"{}\", which is no such column. {}.", option, name,
                  columns.empty() ? "The model has none" : "Choose from " + ListNames(columns)));
}

bool IsDisturbance(const Schema& schema, const std::string& name) {
  return std::ranges::count(schema.disturbance, name) > 0;
}

ColumnMap MatchSystem(const Schema& model, const Schema& system) {
  // As for logs, whose clocks drift.
  constexpr double kStepTolerance = 0.02;
  if (model.step && system.step && std::abs(*system.step / *model.step - 1) > kStepTolerance) {
    throw std::invalid_argument(
        fmt::format("The system runs at {:.6g} Hz, but the model is for {:.6g} Hz. Set "
                    "sample_rate, or fit a model at the system's rate.",
                    1 / *system.step, 1 / *model.step));
  }
  ColumnMap map;
  for (const std::string& name : model.state)
    map.states.push_back(PlaceOf(system.state, name, "The model, as a state of the system,"));
  for (const std::string& name : model.action)
    map.actions.push_back(PlaceOf(system.action, name, "The model, as an action of the system,"));
  for (const std::string& name : system.action)
    PlaceOf(model.action, name, "The system, as an action of the model,");
  return map;
}

}  // namespace farstep::internal
