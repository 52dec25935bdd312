// A model's Jacobians, at an operating point or along forecasts. docs/export.md has the details.
#ifndef FARSTEP_LINEARIZE_H_
#define FARSTEP_LINEARIZE_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "farstep/model.h"

namespace farstep {

// For small changes dx of the model's full state and du of the action, at each of some points:
//
//   dx' = A dx + B du,    dy = C dx + D du
//
// where y is the logged state and then the outputs. A quaternion changes by a body-frame rotation
// vector. Matrices are [points][rows][columns].
struct Linearization {
  std::vector<std::string> coordinates;   // The names of dx: logged states, then hidden ones.
  std::vector<std::string> measurements;  // The names of dy.
  std::size_t points = 0;
  std::vector<double> a;
  std::vector<double> b;
  std::vector<double> c;
  std::vector<double> d;
  // [points][coordinates]: how far one step moves the point itself. It is 0 at an equilibrium.
  std::vector<double> drift;
  std::vector<std::optional<std::size_t>> outside;  // As in Forecast.
};

// At one state and action. The hidden state is the one reached by observing them for the length of
// the model's history. Throws std::invalid_argument for a wrong size or a number that is not
// finite.
[[nodiscard]] Linearization Linearize(const Model& model, std::span<const double> state,
                                      std::span<const double> action);

// At each step of each window's mean forecast, starting with the current row. `poll` is called
// before each point, and may throw to stop the work.
[[nodiscard]] Linearization Jacobians(const Model& model, const Query& query,
                                      const std::function<void()>& poll = {});

}  // namespace farstep

#endif  // FARSTEP_LINEARIZE_H_
