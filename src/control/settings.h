// The controller's options, checked and with their defaults filled in.
#ifndef FARSTEP_CONTROL_SETTINGS_H_
#define FARSTEP_CONTROL_SETTINGS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "farstep/control.h"
#include "farstep/system.h"
#include "model/ensemble.h"

namespace farstep::internal {

// An action that the controller chooses.
struct Actuator {
  std::size_t column;  // Among the schema's actions.
  double low;
  double high;
  double rate;
  double fallback;
};

struct Settings {
  Settings(const Ensemble& model, ControllerOptions given);
  Settings(const SystemInfo& system, ControllerOptions given);

  [[nodiscard]] std::size_t horizon() const { return *options.horizon; }
  [[nodiscard]] std::size_t delay() const { return options.delay; }
  // Of a forecast: under the commands in flight, and then under the plan.
  [[nodiscard]] std::size_t steps() const { return delay() + horizon(); }
  [[nodiscard]] std::size_t particles() const { return *options.particles; }

  Schema schema;
  ControllerOptions options;  // Only horizon_seconds and the deadline may be empty.
  std::vector<Actuator> actuators;
  std::vector<std::string> actuator_names;
};

// Adds the system's finite bounds and its time scale, where the options give none.
[[nodiscard]] ControllerOptions WithSystemDefaults(ControllerOptions options,
                                                   const SystemInfo& system, const Schema& model);

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_SETTINGS_H_
