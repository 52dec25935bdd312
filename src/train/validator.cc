#include "train/validator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostValidationSteps = 100'000;
constexpr std::size_t kLongestValidationRun = 20'000;

// Without the first rows, which only a model with a longer history would read.
Segments Trimmed(const Segments& segments, std::size_t rows) {
  Segments trimmed;
  for (const Segment& segment : segments) {
    if (segment.rows > rows) trimmed.push_back(segment.Part(rows, segment.rows));
  }
  return trimmed;
}

}  // namespace

std::vector<Window> LongRuns(const Segments& segments, std::size_t past_rows, std::size_t steps) {
  std::vector<Window> runs =
      FreeRuns(segments, past_rows, std::max<std::size_t>(kVector / segments.size(), 1));
  double total = 0;
  for (Window& run : runs)
    total += static_cast<double>(run.steps = std::min({run.steps, steps, kLongestValidationRun}));
  const double affordable =
      static_cast<double>(runs.size() * kMostValidationSteps) / std::max(total, 1.0);
  const std::size_t count =
      std::min(runs.size(), std::max(static_cast<std::size_t>(affordable), kVector));
  std::vector<Window> kept;
  kept.reserve(count);
  for (std::size_t k = 0; k < count; ++k) kept.push_back(runs[k * runs.size() / count]);
  return kept;
}

double RelativeError(const Task& task, const std::vector<double>& mean_squares) {
  const std::vector<double> spreads = ChannelSpreads(task.corpus.space, task.corpus.spreads);
  double sum = 0;
  double varying = 0;
  for (std::size_t k = 0; k < mean_squares.size(); ++k) {
    if (spreads[k] == 0) continue;
    sum += std::sqrt(mean_squares[k]) / spreads[k];
    ++varying;
  }
  return sum / std::max(varying, 1.0);
}

Ensemble Task::Assemble(std::vector<Dynamics> members) const {
  Ensemble ensemble{.schema = corpus.schema, .members = std::move(members), .horizon = horizon};
  for (const auto* group : {&corpus.statistics.columns, &corpus.statistics.actions}) {
    for (const Moments& column : *group) {
      ensemble.lowest.push_back(column.lowest());
      ensemble.highest.push_back(column.highest());
    }
  }
  return ensemble;
}

double ValidationError(const Task& task, const Segments& segments, const Ensemble& ensemble,
                       Team& team, bool use_history) {
  const std::size_t past_rows = use_history ? ensemble.history() + 1 : 1;
  const Segments scored = Trimmed(segments, task.history + 1 - past_rows);
  const std::vector<Window> windows =
      task.horizon == kAllSteps
          ? LongRuns(scored, past_rows, kAllSteps)
          : WindowIndex(scored, past_rows, task.horizon)
                .Spread(std::max(kMostValidationSteps / (task.horizon + task.history), kVector));
  return RelativeError(task, MeanSquaredErrors(ensemble, windows, past_rows, team));
}

double ValidationError(const Task& task, const Fold& fold, const Ensemble& ensemble, Team& team) {
  double error = ValidationError(task, fold.validation, ensemble, team);
  if (task.horizon == kAllSteps) {
    // The training runs are longer, and may show a drift that a validation block is too short for.
    error =
        std::sqrt(error * std::max(error, ValidationError(task, fold.training, ensemble, team)));
  }
  return fold.familiar.empty()
             ? error
             : std::sqrt(error * ValidationError(task, fold.familiar, ensemble, team));
}

}  // namespace farstep::internal
