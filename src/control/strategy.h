// How an iteration's scores move the search: the one part in which CEM and MPPI differ.
#ifndef FARSTEP_CONTROL_STRATEGY_H_
#define FARSTEP_CONTROL_STRATEGY_H_

#include <cstddef>
#include <memory>
#include <span>

#include "farstep/control.h"

namespace farstep::internal {

struct Ranked {
  double score;
  std::size_t plan;
  double weight = 0;
};

class Strategy {
 public:
  virtual ~Strategy() = default;

  // Takes the plans with finite scores, best first. Weighs those that count, which come first, and
  // returns how many do.
  virtual std::size_t Weigh(std::span<Ranked> ranking) const = 0;
  // The share of the way that the noise's variance moves to that of the weighted plans.
  [[nodiscard]] virtual double adaptation() const = 0;
};

[[nodiscard]] std::unique_ptr<Strategy> MakeStrategy(const ControllerOptions& options);

// From the best score to the ninth decile, which a few wild forecasts do not move.
[[nodiscard]] double Spread(std::span<const Ranked> ranking);

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_STRATEGY_H_
