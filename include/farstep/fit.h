// The main job: from logs to a scored model.
#ifndef FARSTEP_FIT_H_
#define FARSTEP_FIT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "farstep/data.h"
#include "farstep/evaluate.h"
#include "farstep/inspect.h"
#include "farstep/model.h"
#include "farstep/settings.h"

namespace farstep {

struct Progress {
  std::string stage;
  double fraction = 0;  // Of the whole fit.
  std::optional<double> seconds_left;
};

struct FitOptions {
  // How far ahead matters, in steps or kAllSteps. By default 50, or less for short episodes.
  std::optional<int> horizon;
  // The most past rows that the model may use; 0 is the current row alone. By default the search
  // may use 20, or less for short episodes, and a named model uses none.
  std::optional<int> history;
  Effort effort = Effort::kNormal;
  std::uint64_t seed = 0;
  int threads = 0;                   // 0 uses every core. The result does not depend on it.
  std::optional<double> time_limit;  // Seconds, after which the best model so far is kept.
  Precision precision = Precision::kFloat32;  // Of the products in training.

  // Test logs. Without them, part of the data is set aside, unless `hold_out_test` is false.
  std::optional<Dataset> test;
  bool hold_out_test = true;

  // Treats states that plainly wrap or flip sign as angles or quaternions, though the schema does
  // not list them.
  bool find_angles = true;
  std::vector<std::string> invariant;             // States whose value does not affect the motion.
  std::map<std::string, std::string> derivative;  // x -> vx, where x is the integral of vx.
  std::map<std::string, double> tolerance;        // Acceptable error by channel, in its units.
  std::optional<Model> init;                      // Continue from this model instead of searching.
  // For a model to control with, from noisy logs of a feedback loop in which the whole state is
  // logged. The search keeps to forms that cannot mistake the actions for measurements.
  bool causal = false;

  // Trains this model as specified instead of searching. The options below need it, and their
  // defaults are those of Lambert et al. (2022).
  std::optional<ModelKind> model;
  std::optional<std::vector<int>> hidden;  // Layer widths; 256, 256.
  std::optional<Activation> activation;    // ReLU.
  std::optional<int> members;              // Of an ensemble; 5.
  std::optional<int> hidden_state;         // Number of unlogged states; 0.
  std::optional<bool> scaling;             // Of states, actions and targets; on.
  std::optional<Optimizer> optimizer;      // Adam.
  std::optional<int> epochs;               // 20.
  std::optional<int> batch_size;           // 32, or 64 with a Gaussian head.
  std::optional<double> learning_rate;     // 3e-4, or 2.5e-5 with a Gaussian head.
  std::optional<double> weight_decay;      // 0.
  std::optional<int> loss_horizon;         // Steps unrolled in the loss; 1.
  std::optional<Weights> weights;          // Uniform, or decay if `beta` is given.
  std::optional<double> beta;              // Step j weighs beta^j; 0.9.

  // Called on the calling thread, several times a second. Returning false ends the fit early,
  // with the best model so far.
  std::function<bool(const Progress&)> progress;
};

struct Candidate {
  std::string name;
  // Over the horizon, on validation data: the error as a share of each channel's spread, averaged
  // over channels. Infinite if it diverged.
  double validation_error = 0;
  std::size_t parameters = 0;
  std::size_t updates = 0;
  bool chosen = false;
  std::string remark;  // Such as "blew up on a long free run". Often empty.
};

// One rung from the baselines up to the final model, such as "one-step" or "history".
struct Ingredient {
  std::string name;
  double validation_error = 0;
};

// How long the error stays within the tolerance in 90% of windows that the fit never saw.
struct ChannelTrust {
  std::string name;
  double tolerance = 0;
  bool tolerance_given = false;
  std::size_t steps = 0;
};

struct Trust {
  std::vector<ChannelTrust> channels;  // Empty when there is too little data to say.
  std::size_t steps = 0;               // For all of those channels at once.
  std::size_t checked_steps = 0;       // The furthest that it was checked.
  std::size_t windows = 0;
  std::size_t logs = 0;  // Episodes, or blocks of a long log.
};

struct DataPart {
  std::string role;  // "training", "validation", "calibration" or "test".
  std::size_t rows = 0;
  std::vector<std::string> episodes;
};

enum class StopReason { kFinished, kTimeLimit, kInterrupted };

struct FitResult {
  Model model;
  StopReason stop_reason = StopReason::kFinished;
  double seconds = 0;
  std::vector<DataPart> split;
  std::vector<Candidate> candidates;
  std::vector<Ingredient> ingredients;
  std::string scored_on;  // The role of the data behind `scores` and `baselines`.
  Scores scores;
  std::vector<Scores> baselines;  // Hold-last first, on the same windows.
  Trust trust;
  std::vector<std::string> structure;  // Given or found, a sentence each.
  std::vector<std::string> notes;      // About the data, a sentence each.
  Inspection inspection;
};

// Invalid options or unusable data throw std::invalid_argument before any training.
[[nodiscard]] FitResult Fit(const Dataset& data, const FitOptions& options = {});

}  // namespace farstep

#endif  // FARSTEP_FIT_H_
