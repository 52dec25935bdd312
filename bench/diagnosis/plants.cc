#include "diagnosis/plants.h"

#include <algorithm>
#include <cmath>

namespace farstep::bench {
namespace {

// A mass on a spring, also pushed by a first-order lag.
void Linear(const double* x, double u, double* slope) {
  slope[0] = 0.2 * x[1];
  slope[1] = -0.2 * x[0] - 0.1 * x[1] + 0.1 * x[2];
  slope[2] = -0.12 * x[2] + 0.2 * u;
}

// At 20 Hz, with air drag, and a sideways force that saturates.
void Pendulum(const double* x, double u, double* slope) {
  slope[0] = 0.05 * x[1];
  slope[1] = 0.05 * (-9.81 * std::sin(x[0]) - (1.5 + 0.2 * std::abs(x[1])) * x[1] +
                     4 * std::tanh(u) * std::cos(x[0]));
}

// One tank drains into another, and each has a pump.
void Tanks(const double* x, double u, double* slope) {
  const auto outflow = [](double level) { return std::sqrt(std::max(level, 0.0)); };
  slope[0] = 0.2 - 0.2 * outflow(x[0]);
  slope[1] = 0.2 * outflow(x[0]) + 0.1 * (1 + u) - 0.3 * outflow(x[1]);
}

}  // namespace

std::vector<Plant> Plants() {
  return {{"linear", {0, 0, 0}, 1, 0.2, Linear},
          {"pendulum", {0, 0}, 1, 0.3, Pendulum},
          {"tanks", {1, 1}, 0, 0.08, Tanks}};
}

}  // namespace farstep::bench
