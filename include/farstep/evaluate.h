// Scoring a model on logs.
#ifndef FARSTEP_EVALUATE_H_
#define FARSTEP_EVALUATE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "farstep/data.h"
#include "farstep/model.h"
#include "farstep/system.h"

namespace farstep {

struct EvaluateOptions {
  std::optional<int> horizon;  // Steps or kAllSteps. By default, the model's own.
  // Rows set aside before each forecast. By default, the model's own history. Give models that
  // are compared the same value, so that they get the same windows.
  std::optional<int> history;
  Propagation propagation = Propagation::kExpectation;
  std::uint64_t seed = 0;
  int threads = 0;        // 0 uses every core.
  bool normalize = true;  // Divide by each state's range, in Scores::error and one_step_error.
  // Closes the loop: each action is computed from the predicted state, and not read from the log.
  // One for all episodes or one for each, on the data's columns. Each is shown its episode from
  // the first row, and copied where a window starts. Copies run on `threads` threads at once.
  std::vector<Feedback> controllers;
  std::function<void()> poll;  // As in PredictOptions.
};

struct Percentiles {
  std::vector<double> median;
  std::vector<double> p65;
  std::vector<double> p95;
};

// One window's forecast beside the log. Arrays are [steps + 1][states], from the current row.
struct Example {
  std::string episode;
  std::size_t start = 0;
  std::vector<double> truth;
  std::vector<double> forecast;
  std::vector<double> low;  // Empty without bands.
  std::vector<double> high;
};

// A channel is a real state, an angle, a quaternion (its error is an angle in radians) or an
// output.
struct ChannelScore {
  std::string name;
  std::vector<double> rmse;  // For each step, in the user's units.
  double mean_rmse = 0;      // Root of the mean square over all steps.
  double mean_r2 = 0;        // NaN for a channel that is constant in these logs.
};

// Vectors run over steps, from one step ahead. A diverged window has infinite error from then on:
// it stays in the percentiles, and makes each mean infinite.
struct Scores {
  std::string name;
  std::size_t horizon = 0;
  std::size_t windows = 0;
  std::size_t episodes = 0;
  std::size_t diverged = 0;
  // Mean over the states of (error / range in these logs)^2, as percentiles over windows.
  Percentiles error;
  // The same error one step ahead of a logged row, by the row's index in its episode.
  Percentiles one_step_error;
  std::vector<double> r2;  // Mean over the states.
  double mean_r2 = 0;
  std::vector<ChannelScore> channels;
  std::vector<double> coverage;  // Share of logged values inside the bands. Empty without bands.
  Example median_window;
  Example worst_window;
  std::vector<std::string> notes;  // Logs that are too short, or outside the training data.
};

// Matches columns by name. Throws std::invalid_argument for a missing column, another rate, or
// no episode long enough.
[[nodiscard]] Scores Evaluate(const Model& model, const Dataset& data,
                              const EvaluateOptions& options = {});

// The baseline that repeats the current state, with the columns and horizon of `like`.
[[nodiscard]] Model HoldLast(const Model& like);

}  // namespace farstep

#endif  // FARSTEP_EVALUATE_H_
