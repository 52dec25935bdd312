// A system's named parameters, checked against its list. Faults throw std::invalid_argument.
#ifndef FARSTEP_SYSTEMS_PARAMETERS_H_
#define FARSTEP_SYSTEMS_PARAMETERS_H_

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "farstep/system.h"

namespace farstep::internal {

struct UniformRange {
  double low;
  double high;
  double Draw(Random& random) const { return random.Uniform(low, high); }
};

class ParameterValues {
 public:
  static constexpr double kLargest = 1e9;

  ParameterValues(const SystemDescription& system, const std::map<std::string, std::string>& given);

  [[nodiscard]] double Number(const std::string& name, double low = -kLargest,
                              double high = kLargest) const;
  [[nodiscard]] std::size_t Whole(const std::string& name, double low, double high) const;
  // From NAME_low and NAME_high.
  [[nodiscard]] UniformRange Range(const std::string& name) const;
  // Whether it is `second` and not `first`.
  [[nodiscard]] bool Switch(const std::string& name, std::string_view first = "false",
                            std::string_view second = "true") const;

 private:
  [[noreturn]] void Refuse(const std::string& name, const std::string& needed) const;

  std::string system_;
  std::map<std::string, std::string> values_;
};

// One value for each state, from an option that has none (0), one for all, or one for each.
[[nodiscard]] std::vector<double> ForEachState(const std::vector<double>& values,
                                               std::string_view option, const Schema& schema);

// The step at the options' sample rate, for a system whose own is `step`.
[[nodiscard]] double SampledStep(const SystemOptions& options, double step);

// For a system in discrete time, which AddSensors can only slow down.
[[nodiscard]] SystemOptions AtOwnRate(SystemOptions options);

}  // namespace farstep::internal

#endif  // FARSTEP_SYSTEMS_PARAMETERS_H_
