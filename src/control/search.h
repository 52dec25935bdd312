// The search for a plan, within one control step and from one to the next.
#ifndef FARSTEP_CONTROL_SEARCH_H_
#define FARSTEP_CONTROL_SEARCH_H_

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/team.h"
#include "control/population.h"
#include "control/strategy.h"

namespace farstep::internal {

class PlanSearch {
 public:
  using Clock = std::chrono::steady_clock;
  struct Outcome {
    std::optional<std::size_t> winner;  // Among the finalists.
    std::size_t plans = 0;
    bool cut_short = false;
  };

  explicit PlanSearch(Problem& problem);

  // Forgets the plan.
  void Reset();
  // `began` is when the control step did.
  Outcome Run(Clock::time_point began);
  // Makes the plan the next control step's warm start.
  void Shift() { problem_.knots.Shift(mean_); }

  [[nodiscard]] const Population& finalists() const { return finalists_; }

 private:
  void Draw(std::size_t first, Random random);
  void Update(std::span<Ranked> ranking);
  std::optional<std::size_t> PlayFinal();
  std::span<Ranked> Rank(Population& population) const;

  Problem& problem_;
  Team team_;
  std::unique_ptr<Strategy> strategy_;
  Population samples_;
  Population finalists_;
  // By row of the knots.
  std::vector<double> mean_;
  std::vector<double> deviation_;
  std::vector<double> best_;
  std::vector<double> warm_start_;
  double cost_spread_ = 0;  // Of the first iteration. It is the unit of the price of novelty.
  // The usual durations of what cannot be stopped half way, in seconds.
  double final_seconds_ = 0;
  double function_seconds_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_SEARCH_H_
