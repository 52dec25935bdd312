#include "farstep/fit.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "data/checks.h"
#include "diagnose/inspect.h"
#include "diagnose/rotations.h"
#include "train/fit.h"
#include "train/option_checks.h"

namespace farstep {
namespace internal {
namespace {

FitResult FitChecked(const Dataset& data, const Dataset* test, const FitOptions& options,
                     Monitor& monitor) {
  monitor.SetStage("preparing");
  const Partition parts = MakePartition(data, test, options);
  // From the pool alone, so that no test row has a say in the model.
  const Rotations rotations = options.find_angles && !options.init
                                  ? FindRotations(data.schema, parts.pool, 1)
                                  : Rotations{data.schema};
  FitResult result = FitParts(rotations.schema, parts, options, monitor);
  result.notes.insert(result.notes.begin(), rotations.notes.begin(), rotations.notes.end());
  result.inspection = InspectChecked(result.model.schema(), data, parts.horizon,
                                     &result.model.ensemble(), parts.test);
  std::ranges::move(std::exchange(result.inspection.notes, {}), std::back_inserter(result.notes));
  return result;
}

}  // namespace
}  // namespace internal

FitResult Fit(const Dataset& data, const FitOptions& options) {
  const auto began = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  internal::CheckOptions(options);
  std::optional<Dataset> data_copy;
  std::optional<Dataset> test_copy;
  const Dataset& matched =
      options.init ? internal::MatchSchema(data, options.init->schema(), data_copy) : data;
  internal::CheckDataset(matched);
  const Dataset* test =
      options.test ? &internal::MatchSchema(*options.test, matched.schema, test_copy) : nullptr;
  if (test != nullptr) internal::CheckDataset(*test);

  internal::Monitor monitor;
  StopReason reason = StopReason::kFinished;
  const auto stop = [&](StopReason cause) {
    if (!monitor.stopped() && monitor.stage() != "scoring") reason = cause;
    monitor.Stop();
  };
  const auto watch = [&] {
    if (options.time_limit && seconds() >= *options.time_limit) stop(StopReason::kTimeLimit);
    if (!options.progress) return;
    Progress progress{monitor.stage(), monitor.fraction()};
    if (progress.fraction > 0.01) {
      const double total =
          std::min(seconds() / progress.fraction, options.time_limit.value_or(1e9));
      progress.seconds_left = std::max(total - seconds(), 0.0);
    }
    if (!options.progress(progress)) stop(StopReason::kInterrupted);
  };
  std::optional<FitResult> result;
  monitor.Watch([&] { result = internal::FitChecked(matched, test, options, monitor); }, watch);
  result.value().stop_reason = reason;
  result.value().seconds = seconds();
  return std::move(result.value());
}

}  // namespace farstep
