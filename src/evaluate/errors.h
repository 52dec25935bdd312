// A model's forecast errors over windows of the logs.
#ifndef FARSTEP_EVALUATE_ERRORS_H_
#define FARSTEP_EVALUATE_ERRORS_H_

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/team.h"
#include "model/rollout.h"

namespace farstep::internal {

// The errors of one window at one step.
struct ErrorStep {
  std::size_t share;  // As in Sweep.
  std::size_t window;
  std::size_t step;
  // Log minus forecast, for each state column and then each output.
  std::span<const double> columns;
  // Its size, for each block of the state and then each output.
  std::span<const double> channels;
};

// A forecast has diverged, and all its errors are infinite from then on, once it is not finite or
// is off by a thousand times the range of the data.
void SweepErrors(const Ensemble& ensemble, std::span<const Window> windows,
                 const SweepOptions& options, Team& team,
                 const std::function<void(const ErrorStep&)>& visit);

// The mean square of each of ErrorStep's channels, over all windows and steps.
[[nodiscard]] std::vector<double> MeanSquaredErrors(const Ensemble& ensemble,
                                                    std::span<const Window> windows,
                                                    std::size_t past_rows, Team& team);

[[nodiscard]] std::vector<std::string> ChannelNames(const Ensemble& ensemble);
// Turns Spreads() into one value for each of ErrorStep's channels.
[[nodiscard]] std::vector<double> ChannelSpreads(const StateSpace& space,
                                                 const std::vector<double>& spreads);

// The value that a share `level` of `values` does not exceed. It reorders them.
[[nodiscard]] double Quantile(std::span<double> values, double level);

}  // namespace farstep::internal

#endif  // FARSTEP_EVALUATE_ERRORS_H_
