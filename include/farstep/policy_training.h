// Learning a policy, on a system or from logs, and what comes of it.
#ifndef FARSTEP_POLICY_TRAINING_H_
#define FARSTEP_POLICY_TRAINING_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "farstep/data.h"
#include "farstep/policy.h"
#include "farstep/system.h"
#include "farstep/train_policy.h"

namespace farstep {

struct Options;

struct PolicyResult {
  Policy policy;  // The last one, and never the best of several.
  Algorithm algorithm = Algorithm::kSac;
  StopReason stop_reason = StopReason::kFinished;
  std::size_t steps = 0;
  std::size_t updates = 0;
  double seconds = 0;             // With those of the runs that it went on from.
  std::vector<CurvePoint> curve;  // In a finished run, the last point is of `policy`.
  std::optional<Model> model;     // The one that the run fitted.
  Dataset replay;
  std::vector<std::pair<std::string, std::string>> settings;  // All that shaped the policy.
  std::vector<std::string> notes;
};

// SAC or MBPO. The system is used on the calling thread alone, for evaluation too. Invalid options
// throw std::invalid_argument before any step. If learning diverges, it throws std::runtime_error
// and keeps the last checkpoint; no action that is not finite reaches the system.
[[nodiscard]] PolicyResult TrainPolicy(System& system, const TrainPolicyOptions& options = {});

// Offline, from logs whose only output, or whose output "reward" or "rewards", is the reward. The
// system may be null, and is only ever evaluated. A run that is stopped before it has a model
// throws std::runtime_error.
[[nodiscard]] PolicyResult TrainPolicy(const Dataset& data, System* system,
                                       const TrainPolicyOptions& options = {});

[[nodiscard]] std::string Verdict(const PolicyResult& result);
// `command` repeats the run, and may be empty.
[[nodiscard]] std::string SummaryJson(const PolicyResult& result, const std::string& command = {});
[[nodiscard]] std::string ReportHtml(const PolicyResult& result, const std::string& command = {});
[[nodiscard]] std::string CurveCsv(const std::vector<CurvePoint>& curve);

// Makes a run keep its checkpoint and curve.csv in `folder`. Throws if the folder cannot be written
// to, or holds another command's results.
void UsePolicyFolder(const std::filesystem::path& folder, TrainPolicyOptions& options);
// Writes policy.farstep, report.html, summary.json, curve.csv, and where the result has them
// model.farstep and replay.csv.
void SavePolicyResult(const PolicyResult& result, const std::filesystem::path& folder,
                      const std::string& command = {});

// Makes the options of simulate run `policy` on that system, for its own length of episode by
// default. Without a policy, `explore` throws std::invalid_argument.
void UsePolicy(const std::optional<Policy>& policy, const SystemInfo& system, Options& options);

// Completes the options of train-policy with what they share with other commands. Columns that are
// not named become those of `model` or else of a built-in `system`, with the reward.
void CompletePolicyOptions(Options& options, const std::optional<Model>& model,
                           const System* system);

}  // namespace farstep

#endif  // FARSTEP_POLICY_TRAINING_H_
