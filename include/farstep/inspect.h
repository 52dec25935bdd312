// Auditing logs, and finding what will limit prediction. docs/diagnosis.md gives the methods.
#ifndef FARSTEP_INSPECT_H_
#define FARSTEP_INSPECT_H_

#include <array>
#include <complex>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/data.h"
#include "farstep/model.h"

namespace farstep {

enum class Cause {
  kInstability,
  kDrift,
  kSensorNoise,
  kProcessNoise,
  kFastSampling,
  kWrappingAngle,
  kQuaternionFlips,
  kHiddenState,
  kActionDelay,
  kMisalignedRows,
  kConstantAction,
  kCollinearActions,
  kFeedbackAction,
  kThinCoverage,
  kOutsideTraining,
  kOutliers,
  kBadLog,
  kDuplicateLog,
  kGaps,
  kUnexplained,
};

enum class Trend { kLevelsOff, kGrowsSteadily, kExplodes };

// Spellings for Name(), in the order of the enumerators.
constexpr auto Names(Cause /*tag*/) {
  return std::to_array<std::string_view>({"instability",
                                          "drift",
                                          "sensor_noise",
                                          "process_noise",
                                          "fast_sampling",
                                          "wrapping_angle",
                                          "quaternion_flips",
                                          "hidden_state",
                                          "action_delay",
                                          "misaligned_rows",
                                          "constant_action",
                                          "collinear_actions",
                                          "feedback_action",
                                          "thin_coverage",
                                          "outside_training",
                                          "outliers",
                                          "bad_log",
                                          "duplicate_log",
                                          "gaps",
                                          "unexplained"});
}
constexpr auto Names(Trend /*tag*/) {
  return std::to_array<std::string_view>({"levels off", "grows steadily", "explodes"});
}

// Errors in this file are RMS errors over the later half of the horizon, as a share of each
// channel's standard deviation.
struct Finding {
  Cause cause = Cause::kUnexplained;
  bool alarm = false;           // Otherwise it is worth knowing, but does little harm.
  std::optional<double> error;  // What it accounts for, where that can be measured.
  std::string title;
  std::string evidence;
  std::string remedy;
  std::vector<std::string> subjects;  // The columns or logs concerned.
};

// How a small error in the state fares along rollouts, in the direction where it fares worst.
struct Growth {
  Trend trend = Trend::kLevelsOff;
  double rate = 0;       // The logarithm of its factor for one step: the median over rollouts.
  double low_rate = 0;   // The 10th percentile.
  double high_rate = 0;  // The 90th.
};

// Standard deviations in the user's units. A quaternion has three channels, in radians.
struct ChannelNoise {
  std::string name;
  double spread = 0;
  double sensor_noise = 0;
  double process_noise = 0;  // Added at each step.
  double snr = 0;  // The true one-step change over the sensor noise in it. May be infinite.
};

struct ActionEffect {
  std::string name;
  // The action on row t acts between rows t + shift and t + shift + 1. Positive is a delay.
  double shift = 0;
  // The share of its standard deviation that neither the state nor earlier actions explain.
  double free_share = 0;
};

// What a quick regression model of the logs shows.
struct Measurements {
  // Of the average linearisation, largest first, free of sensor noise's bias. With hidden state and
  // up to 7 channels, it spans the past rows too.
  std::vector<std::complex<double>> poles;
  std::vector<std::complex<double>> one_step_poles;  // Of least squares on the current row.
  Growth growth;
  std::vector<ChannelNoise> channels;
  std::vector<ActionEffect> actions;
  double error = 0;  // Once the faults that were found are repaired.
  // The errors that noise alone causes, in a forecast from one row.
  double sensor_floor = 0;
  double process_floor = 0;
  double snr = 0;  // The median over channels.
  // If the SNR is low and keeping every n-th row would mend it, that n.
  std::optional<std::size_t> better_stride;
};

struct Inspection {
  std::vector<Finding> findings;  // Alarms first, and then the most harmful first.
  std::size_t rows = 0;
  std::size_t logs = 0;
  std::size_t horizon = 0;
  std::optional<double> step;
  // The share of rows with a value outside the range of the other four fifths of the data.
  double uncovered_share = 0;
  std::optional<Measurements> measurements;  // Empty if the logs are too short, or never move.
  std::optional<Growth> model_growth;
  std::vector<std::string> notes;  // What the loader chose or repaired, and what was skipped.
};

struct InspectOptions {
  // How far ahead matters: by default the model's horizon, or 50. At most 200 steps are examined,
  // and at most half of a typical log.
  std::optional<int> horizon;
  std::optional<Model> model;   // Adds the growth of errors along its rollouts.
  std::optional<Dataset> test;  // Is checked against the range of the training data.
};

// Takes time in proportion to the rows, and always gives the same result. Invalid options or
// unusable data throw std::invalid_argument.
[[nodiscard]] Inspection Inspect(const Dataset& data, const InspectOptions& options = {});

}  // namespace farstep

#endif  // FARSTEP_INSPECT_H_
