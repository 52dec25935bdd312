// The cost of missing targets, less a learned reward.
#ifndef FARSTEP_CONTROL_TARGETS_H_
#define FARSTEP_CONTROL_TARGETS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "control/settings.h"
#include "control/signal.h"
#include "data/state_space.h"

namespace farstep::internal {

// One step of a block of forecasts, as [columns][lanes].
struct StepArrays {
  const double* states;  // After the step.
  const double* actions;
  const double* outputs;
  std::size_t lanes;
};

class Targets {
 public:
  explicit Targets(const Settings& settings);

  void Set(std::string_view column, std::span<const double> values);
  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::span<Signal> signals() { return signals_; }

  // Reads the signals, before a control step.
  void Prepare();
  // Adds the cost of the step that starts `step` rows from now.
  void Add(std::size_t step, const StepArrays& arrays, double* costs) const;

 private:
  // The columns of a quaternion share the weight of the first.
  [[nodiscard]] std::size_t Leader(std::size_t column) const;

  StateSpace space_;
  std::size_t actions_;
  std::vector<std::string> names_;  // The states, the actions and the outputs.
  std::vector<std::optional<double>> weights_;
  std::vector<Signal> signals_;
  std::vector<double> rows_;  // [steps][names]
  std::optional<std::size_t> reward_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_TARGETS_H_
