// The form of a plan: actions at a few steps, and straight lines between them.
#ifndef FARSTEP_CONTROL_KNOTS_H_
#define FARSTEP_CONTROL_KNOTS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "control/settings.h"

namespace farstep::internal {

// Plans are [knots][actuators][lanes], with rows `stride` apart. The first knot is at the plan's
// first step. The others keep their place in time as the horizon moves on, so that a warm start is
// the last plan exactly. The action is held after the last knot.
class Knots {
 public:
  explicit Knots(const Settings& settings);

  // Rows of a plan: those in use, and the most that ever are.
  [[nodiscard]] std::size_t rows() const { return steps_.size() * actuators_.size(); }
  [[nodiscard]] std::size_t most_rows() const;

  void Reset();
  // Moves the horizon, and one plan with it, a step on.
  void Shift(std::span<double> plan);

  // Holds plans to the bounds, and to the rates from the action `before` them.
  void Constrain(std::span<const double> before, double* plans, std::size_t stride,
                 std::size_t lanes) const;
  void Interpolate(std::size_t step, std::size_t actuator, const double* plans, std::size_t stride,
                   std::size_t lanes, double* actions) const;

 private:
  std::vector<Actuator> actuators_;
  std::size_t horizon_;
  std::size_t spacing_;
  std::vector<std::size_t> steps_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_KNOTS_H_
