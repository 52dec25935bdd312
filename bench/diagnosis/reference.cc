#include "diagnosis/reference.h"

#include <algorithm>
#include <cmath>

#include "data/windows.h"
#include "linear/least_squares.h"

namespace farstep::bench {
namespace {

constexpr std::size_t kWindows = 150;
constexpr std::size_t kMostSteps = 10'000;
constexpr double kFurthest = 10;  // Spreads from rest, where a diverging forecast is stopped.

Vector Scaled(const Plant& plant, const double* state) {
  Vector x(plant.rest.size());
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = (state[i] - plant.rest[i]) / plant.spread[i];
  return x;
}

void Cubics(const Vector& x, const double* action, Vector& inputs, Vector& terms) {
  inputs = x;
  inputs.insert(inputs.end(), {action[0], action[1], 1.0});
  terms.clear();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (std::size_t j = i; j < inputs.size(); ++j) {
      for (std::size_t k = j; k < inputs.size(); ++k)
        terms.push_back(inputs[i] * inputs[j] * inputs[k]);
    }
  }
}

}  // namespace

double ReferenceError(const Plant& plant, const Dataset& training, const Dataset& test,
                      std::size_t steps) {
  using internal::WindowIndex;
  const std::size_t n = plant.rest.size();
  Vector inputs;
  Vector terms;
  Cubics(plant.rest, training.episodes[0].actions.data(), inputs, terms);
  internal::LeastSquares regression(terms.size(), n);
  for (const auto& window :
       WindowIndex(internal::WholeEpisodes(training), 1, 1).Spread(kMostSteps)) {
    Cubics(Scaled(plant, window.states), window.actions, inputs, terms);
    regression.Add(terms.data(), Scaled(plant, window.states + n).data());
  }
  const Vector weights = regression.Solve();
  double squares = 0;
  for (const auto& window : WindowIndex(internal::WholeEpisodes(test), 1, steps).Spread(kWindows)) {
    Vector x = Scaled(plant, window.states);
    for (std::size_t step = 0; step < steps; ++step) {
      Cubics(x, window.actions + 2 * step, inputs, terms);
      for (std::size_t i = 0; i < n; ++i) {
        double sum = 0;
        for (std::size_t t = 0; t < terms.size(); ++t) sum += terms[t] * weights[t * n + i];
        x[i] = std::clamp(sum, -kFurthest, kFurthest);
      }
    }
    const Vector logged = Scaled(plant, window.states + steps * n);
    for (std::size_t i = 0; i < n; ++i) squares += std::pow(x[i] - logged[i], 2);
  }
  return std::sqrt(squares / static_cast<double>(kWindows * n));
}

}  // namespace farstep::bench
