// A set of plans, with their forecasts and costs.
#ifndef FARSTEP_CONTROL_POPULATION_H_
#define FARSTEP_CONTROL_POPULATION_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "control/problem.h"
#include "control/strategy.h"
#include "control/system_reward.h"
#include "kernels/buffer.h"

namespace farstep::internal {

// Plans are forecast in blocks of lanes, which threads may take side by side. Only the constructor
// allocates.
class Population {
 public:
  static constexpr std::size_t kMostLanes = 4 * kVector;

  // `count` is a multiple of kVector. Forecasts are kept if `record`, or for a cost function.
  Population(const Problem& problem, std::size_t count, std::size_t workers, bool record);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t lanes() const { return lanes_; }
  // The values of every plan in one row of the knots.
  [[nodiscard]] double* row(std::size_t index) { return &values_[index * count_]; }

  // Marks every plan as not yet tried.
  void Clear();
  // Constrains, forecasts and costs the block of plans from `first` on.
  void Try(std::size_t first, std::size_t worker);
  // Adds the cost function's part, once all blocks are done.
  void CallCostFunction();

  // The plans that were tried and came out finite, best first. A score is the mean cost of the
  // particles, plus `caution` times their deviation, plus `novelty_price` times the novelty of a
  // step.
  std::span<Ranked> Rank(double caution, double novelty_price);
  [[nodiscard]] double MeanCost(std::size_t plan) const;
  // Plan l of particle p is forecast p * count + l.
  [[nodiscard]] Plans recorded() const;

 private:
  struct Workspace {
    std::unique_ptr<Particles> particles;
    std::vector<SystemReward> rewards;  // By particle, or empty.
    Doubles actions;
    Doubles scratch;
  };
  void Record(std::size_t step, std::size_t first, const StepArrays& arrays);

  const Problem& problem_;
  std::size_t count_;
  std::size_t lanes_;
  std::vector<Workspace> workspaces_;
  Doubles values_;
  Doubles costs_;  // [particles][count]
  Doubles novelties_;
  Doubles function_costs_;
  Doubles states_;
  Doubles actions_;
  Doubles outputs_;
  std::vector<Ranked> ranking_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_POPULATION_H_
