// The search for a plan, within one control step and from one to the next.
#ifndef FARSTEP_CONTROL_SEARCH_H_
#define FARSTEP_CONTROL_SEARCH_H_

#include <algorithm>
#include <array>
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
  // How long something takes: the shorter of its last two times, so that one call that was
  // preempted does not stop the next from planning.
  class Usual {
   public:
    void Add(double seconds) { times_ = {times_[0] > 0 ? times_[1] : seconds, seconds}; }
    void Fade() { times_ = {0.99 * times_[0], 0.99 * times_[1]}; }
    [[nodiscard]] double seconds() const { return std::min(times_[0], times_[1]); }

   private:
    std::array<double, 2> times_{};
  };

  [[nodiscard]] double Reserve() const;
  void Draw(Population& population, std::size_t first, Random random);
  void Update(std::span<Ranked> ranking);
  void LineUpFinalists();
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
  Usual final_time_;
  Usual function_time_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_SEARCH_H_
