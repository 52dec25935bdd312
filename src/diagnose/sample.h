// The rows on which the dynamics are measured: a repaired copy of a bounded share of the logs.
#ifndef FARSTEP_DIAGNOSE_SAMPLE_H_
#define FARSTEP_DIAGNOSE_SAMPLE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "data/windows.h"
#include "diagnose/outliers.h"
#include "linear/dense.h"

namespace farstep::internal {

// A forecast starts after `past` rows, and runs for `horizon` steps.
struct Reach {
  std::size_t past = 0;
  std::size_t horizon = 1;
};

// States by step, from one step ahead, with a window in each row.
using Paths = std::vector<Dense>;

// That row of each window.
[[nodiscard]] Dense StatesAt(const Schema& schema, std::span<const Window> windows,
                             std::size_t row);
[[nodiscard]] Dense ActionsAt(const Schema& schema, std::span<const Window> windows,
                              std::size_t row);
[[nodiscard]] Paths LoggedPaths(const Schema& schema, std::span<const Window> windows, Reach reach);

class Sample {
 public:
  // All of `logs`, or stretches spread evenly over them. Outliers are replaced from their
  // neighbours.
  Sample(const Schema& schema, const Segments& logs, const Outliers& outliers, Reach reach);
  Sample(const Sample&) = delete;
  Sample(Sample&&) = default;
  Sample& operator=(const Sample&) = delete;
  Sample& operator=(Sample&&) = default;
  ~Sample() = default;

  // Moves each action `shifts` rows later, interpolating between rows. Rows go from the ends of
  // each stretch as `room` asks, which must be at least as far.
  [[nodiscard]] Sample Shifted(const std::vector<double>& shifts,
                               const std::vector<double>& room) const;

  [[nodiscard]] const Schema& schema() const { return data_.schema; }
  [[nodiscard]] Reach reach() const { return reach_; }
  [[nodiscard]] const Segments& segments() const { return segments_; }
  [[nodiscard]] std::size_t rows() const { return CountRows(segments_); }
  // The windows on which forecasts are scored, and what was logged in them.
  [[nodiscard]] const std::vector<Window>& windows() const { return windows_; }
  [[nodiscard]] const Paths& logged() const { return logged_; }
  // Windows of `past` rows, the current one, and `steps` more.
  [[nodiscard]] std::vector<Window> Windows(std::size_t past, std::size_t steps,
                                            std::size_t most) const {
    return WindowIndex(segments_, past + 1, steps).Spread(most);
  }

 private:
  Sample(Dataset data, Reach reach);

  Dataset data_;
  Reach reach_;
  Segments segments_;
  std::vector<Window> windows_;
  Paths logged_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_SAMPLE_H_
