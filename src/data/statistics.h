// Means and spreads of the logs.
#ifndef FARSTEP_DATA_STATISTICS_H_
#define FARSTEP_DATA_STATISTICS_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "data/state_space.h"
#include "data/windows.h"

namespace farstep::internal {

// Sums are taken about the first value, so a large offset costs no precision.
class Moments {
 public:
  void Add(double value) {
    if (count_++ == 0) shift_ = value;
    sum_ += value - shift_;
    square_ += (value - shift_) * (value - shift_);
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
  }

  [[nodiscard]] double mean() const { return shift_ + Average(sum_); }
  [[nodiscard]] double variance() const {
    return std::max(0.0, Average(square_) - Average(sum_) * Average(sum_));
  }
  // Exactly 0 for values that differ by rounding alone.
  [[nodiscard]] double deviation() const {
    return std::sqrt(variance()) > 1e-14 * std::abs(mean()) ? std::sqrt(variance()) : 0;
  }
  [[nodiscard]] double rms() const { return std::hypot(mean(), deviation()); }
  [[nodiscard]] double lowest() const { return lowest_; }
  [[nodiscard]] double highest() const { return highest_; }

 private:
  [[nodiscard]] double Average(double sum) const { return count_ > 0 ? sum / count_ : 0; }

  double count_ = 0;
  double shift_ = 0;
  double sum_ = 0;
  double square_ = 0;
  double lowest_ = std::numeric_limits<double>::infinity();
  double highest_ = -std::numeric_limits<double>::infinity();
};

struct Statistics {
  Statistics(const Schema& schema, const StateSpace& space, const Segments& segments);

  std::vector<double> mean_state;
  std::vector<Moments> columns;      // Of the state, as logged.
  std::vector<Moments> differences;  // From the mean state, by column.
  std::vector<Moments> deviations;   // From the mean state, by channel.
  std::vector<Moments> features;
  std::vector<Moments> actions;
  std::vector<Moments> outputs;
};

// The sum of an episode's rewards, which are the output `column`.
[[nodiscard]] double Return(const Episode& episode, std::size_t column = 0);

// Of s(t + steps) ⊟ s(t), by channel.
[[nodiscard]] std::vector<Moments> Changes(const StateSpace& space, const Segments& segments,
                                           std::size_t steps);
// The deviation of each channel about the mean state, and then of each output. The channels of a
// block share one value.
[[nodiscard]] std::vector<double> Spreads(const StateSpace& space, const Statistics& statistics);

}  // namespace farstep::internal

#endif  // FARSTEP_DATA_STATISTICS_H_
