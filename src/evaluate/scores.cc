#include "evaluate/scores.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>

#include "data/checks.h"
#include "data/statistics.h"
#include "evaluate/closed_loop.h"
#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

// More windows than this are thinned evenly: neighbours overlap almost wholly anyway.
constexpr std::size_t kMostWindows = 20'000;
constexpr std::size_t kLeastWindowsWhenThinned = 64;
constexpr std::size_t kMostWindowSteps = 4'000'000;
constexpr std::size_t kMostTimeIndices = 2'000;
// With fewer windows, R2 takes the variance of all rows and not of each step's targets.
constexpr std::size_t kLeastWindowsForVariance = 30;

double Mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void AddPercentiles(std::span<double> values, Percentiles& percentiles) {
  percentiles.median.push_back(Quantile(values, 0.5));
  percentiles.p65.push_back(Quantile(values, 0.65));
  percentiles.p95.push_back(Quantile(values, 0.95));
}

class Scorer {
 public:
  Scorer(const Model& model, const Segments& segments, const EvaluateOptions& options, Team& team)
      : model_(model),
        ensemble_(model.ensemble()),
        space_(ensemble_.space()),
        segments_(segments),
        options_(options),
        team_(team),
        history_(options.history.value_or(model.history())),
        sweep_{std::min(history_, ensemble_.history()) + 1, options.propagation, options.seed},
        statistics_(ensemble_.schema, space_, segments),
        columns_(space_.size() + ensemble_.schema.output.size()),
        channels_(space_.blocks().size() + ensemble_.schema.output.size()) {
    for (const Moments& column : statistics_.differences) {
      const double gain = column.deviation() > 0 ? 1 / (column.highest() - column.lowest()) : 0;
      range_gains_.push_back(options.normalize ? gain : 1);
    }
  }

  Scores Run() {
    const int horizon = options_.horizon.value_or(model_.horizon());
    const std::size_t steps = horizon == kAllSteps ? 1 : horizon;
    RequireWindow(segments_, history_, steps);
    // A model that uses fewer past rows than are set aside skips the first of them.
    Segments scored;
    for (const Segment& segment : segments_) {
      if (segment.rows <= history_ + steps) continue;
      scored.push_back(segment.Part(history_ + 1 - sweep_.past_rows, segment.rows));
    }
    const std::size_t most =
        std::clamp(kMostWindowSteps / steps, kLeastWindowsWhenThinned, kMostWindows);
    windows_ = horizon == kAllSteps ? FreeRuns(scored, sweep_.past_rows)
                                    : WindowIndex(scored, sweep_.past_rows, steps).Spread(most);
    std::ranges::stable_sort(windows_, std::greater(), &Window::steps);
    scores_ = {.name = model_.description(),
               .horizon = windows_.front().steps,
               .windows = windows_.size(),
               .episodes = scored.size(),
               .notes = NoteShortLogs(segments_, history_ + 1 + steps)};
    if (!options_.controllers.empty()) {
      recomputed_actions_ =
          CloseLoop(ensemble_, segments_, options_.controllers, sweep_, team_, windows_);
      scores_.notes.emplace_back(
          "The loop is closed: each action is computed from the predicted state.");
    }
    ScoreForecasts();
    ScoreOneStep();
    NoteOutside();
    return scores_;
  }

 private:
  [[nodiscard]] double NormalizedError(const ErrorStep& at) const {
    if (std::isinf(at.columns[0])) return at.columns[0];
    double sum = 0;
    for (std::size_t c = 0; c < space_.size(); ++c)
      sum += std::pow(at.columns[c] * range_gains_[c], 2);
    return sum / static_cast<double>(space_.size());
  }

  void ScoreForecasts() {
    // Windows are sorted longest first, so those that reach a step come first.
    std::vector<std::size_t> starts(scores_.horizon + 1);
    for (std::size_t j = 0, count = windows_.size(); j < scores_.horizon; ++j) {
      while (windows_[count - 1].steps <= j) --count;
      starts[j + 1] = starts[j] + count;
    }
    std::vector<double> errors(starts.back());
    std::vector<double> window_errors(windows_.size());
    const BandTable* bands = options_.propagation == Propagation::kExpectation
                                 ? FindBands(ensemble_.bands, sweep_.past_rows)
                                 : nullptr;
    const std::size_t banded = bands != nullptr ? std::min(bands->steps, scores_.horizon) : 0;
    // For each step: the squares by column, the squares by channel, and the values in their band.
    const std::size_t width = columns_ + channels_ + 1;
    std::vector<std::vector<double>> shares(kSweepShares);
    SweepErrors(ensemble_, windows_, sweep_, team_, [&](const ErrorStep& at) {
      const double error = errors[starts[at.step] + at.window] = NormalizedError(at);
      window_errors[at.window] += error / static_cast<double>(windows_[at.window].steps);
      std::vector<double>& share = shares[at.share];
      if (share.empty()) share.resize(windows_[at.window].steps * width);
      double* sums = &share[at.step * width];
      for (const double value : at.columns) *sums++ += value * value;
      for (const double value : at.channels) *sums++ += value * value;
      for (std::size_t c = 0; c < space_.size() && at.step < banded; ++c) {
        const bool inside = std::abs(at.columns[c]) <= bands->widths[at.step * space_.size() + c];
        *sums += inside ? 1.0 / static_cast<double>(space_.size()) : 0;
      }
    });
    std::vector<double>& means = shares.front();
    for (const std::vector<double>& share : std::span(shares).subspan(1)) {
      for (std::size_t i = 0; i < share.size(); ++i) means[i] += share[i];
    }

    for (const std::string& name : ChannelNames(ensemble_)) scores_.channels.push_back({name});
    for (std::size_t j = 0; j < scores_.horizon; ++j) {
      const std::size_t count = starts[j + 1] - starts[j];
      const std::span<double> step(&means[j * width], width);
      for (double& sum : step) sum /= static_cast<double>(count);
      AddPercentiles({&errors[starts[j]], count}, scores_.error);
      AddR2(step, Variances(j, count));
      for (std::size_t k = 0; k < channels_; ++k) {
        scores_.channels[k].rmse.push_back(std::sqrt(step[columns_ + k]));
        scores_.channels[k].mean_rmse += step[columns_ + k] * static_cast<double>(count);
      }
      if (j < banded) scores_.coverage.push_back(step.back());
    }
    for (ChannelScore& channel : scores_.channels) {
      channel.mean_rmse = std::sqrt(channel.mean_rmse / static_cast<double>(errors.size()));
    }
    scores_.mean_r2 = Mean(scores_.r2);
    scores_.diverged = std::ranges::count_if(window_errors, [](double e) { return std::isinf(e); });
    const auto example = [&](double level) {
      std::vector<double> reordered = window_errors;
      const auto place = std::ranges::find(window_errors, Quantile(reordered, level));
      return MakeExample(windows_[place - window_errors.begin()]);
    };
    scores_.median_window = example(0.5);
    scores_.worst_window = example(1);
  }

  // Of the targets of the first `count` windows at a step, by column.
  [[nodiscard]] std::vector<double> Variances(std::size_t step, std::size_t count) const {
    const std::size_t n = space_.size();
    std::vector<Moments> targets(columns_);
    std::vector<double> values(columns_);
    for (std::size_t w = 0; w < count && count >= kLeastWindowsForVariance; ++w) {
      const std::size_t row = sweep_.past_rows + step;
      space_.Difference(windows_[w].states + row * n, statistics_.mean_state.data(), values.data(),
                        1);
      std::copy_n(windows_[w].outputs + (row - 1) * (columns_ - n), columns_ - n,
                  values.begin() + n);
      for (std::size_t c = 0; c < columns_; ++c) targets[c].Add(values[c]);
    }
    for (std::size_t c = 0; c < columns_; ++c) {
      const Moments& all = c < n ? statistics_.differences[c] : statistics_.outputs[c - n];
      values[c] = std::pow((targets[c].deviation() > 0 ? targets[c] : all).deviation(), 2);
    }
    return values;
  }

  // Constant columns have no R2, and are left out of the mean.
  void AddR2(std::span<const double> squares, const std::vector<double>& variances) {
    double sum = 0;
    double count = 0;
    for (std::size_t c = 0; c < space_.size(); ++c) {
      if (variances[c] == 0) continue;
      sum += 1 - squares[c] / variances[c];
      ++count;
    }
    scores_.r2.push_back(sum / count);
    for (std::size_t k = 0; k < channels_; ++k) {
      double square = 0;
      double variance = 0;
      const bool state = k < space_.blocks().size();
      for (std::size_t i = 0; i < (state ? space_.blocks()[k].size() : 1); ++i) {
        const std::size_t c = state ? space_.blocks()[k].columns[i] : k + columns_ - channels_;
        square += squares[c];
        variance += variances[c];
      }
      const double r2 = variance > 0 ? 1 - square / variance : std::nan("");
      scores_.channels[k].mean_r2 += r2 / static_cast<double>(scores_.horizon);
    }
  }

  [[nodiscard]] Example MakeExample(const Window& window) const {
    const std::size_t n = space_.size();
    const std::size_t past = sweep_.past_rows;
    const std::size_t action_values = (past - 1 + window.steps) * ensemble_.schema.action.size();
    const Forecast forecast = model_.Predict(
        {1, past, window.steps, {window.states, past * n}, {window.actions, action_values}},
        {.threads = 1});
    const double* now = window.states + (past - 1) * n;
    const auto from_now = [&](const std::vector<double>& ahead) {
      std::vector<double> rows(now, ahead.empty() ? now : now + n);
      rows.insert(rows.end(), ahead.begin(), ahead.end());
      return rows;
    };
    return {.episode = window.episode->name,
            .start = window.row + past - 1,
            .truth = {now, now + (window.steps + 1) * n},
            .forecast = from_now(forecast.states),
            .low = from_now(forecast.low),
            .high = from_now(forecast.high)};
  }

  // Each row is predicted from the row before it alone, as in Lambert et al.
  void ScoreOneStep() {
    const std::size_t indices = std::min(LongestRows(segments_) - 1, kMostTimeIndices);
    const std::size_t most = kMostWindowSteps / 16 / indices;
    std::vector<Window> windows;
    std::vector<std::size_t> starts{0};
    for (std::size_t row = 0; row < indices; ++row) {
      for (const Segment& segment : segments_) {
        if (row + 1 >= segment.rows) continue;
        windows.push_back({segment.states(row), segment.actions(row), segment.outputs(row), 1});
        if (windows.size() - starts.back() == most) break;
      }
      starts.push_back(windows.size());
    }
    std::vector<double> errors(windows.size());
    SweepErrors(ensemble_, windows, {1, options_.propagation, options_.seed}, team_,
                [&](const ErrorStep& at) { errors[at.window] = NormalizedError(at); });
    for (std::size_t row = 0; row < indices; ++row) {
      AddPercentiles({&errors[starts[row]], starts[row + 1] - starts[row]}, scores_.one_step_error);
    }
  }

  void NoteOutside() {
    const Schema& schema = ensemble_.schema;
    std::map<std::size_t, std::vector<std::string>> logs;
    for (const Segment& s : segments_) {
      const auto column = ensemble_.FindOutside({s.states(0), s.states(s.rows)},
                                                {s.actions(0), s.actions(s.rows - 1)});
      if (column) logs[*column].push_back(s.Name());
    }
    for (const auto& [c, names] : logs) {
      scores_.notes.push_back(
          fmt::format("\"{}\" goes outside the training data ({:.6g} to {:.6g}) in {} {}.",
                      c < space_.size() ? schema.state[c] : schema.action[c - space_.size()],
                      ensemble_.lowest[c], ensemble_.highest[c], names.size() > 1 ? "logs" : "log",
                      ListNames(names)));
    }
  }

  const Model& model_;
  const Ensemble& ensemble_;
  const StateSpace& space_;
  const Segments& segments_;
  const EvaluateOptions& options_;
  Team& team_;
  std::size_t history_;
  SweepOptions sweep_;
  Statistics statistics_;
  std::size_t columns_;
  std::size_t channels_;
  std::vector<double> range_gains_;
  std::vector<Window> windows_;
  std::vector<std::vector<double>> recomputed_actions_;  // In closed loop, windows point here.
  Scores scores_;
};

}  // namespace

Scores Score(const Model& model, const Segments& segments, const EvaluateOptions& options,
             Team& team) {
  return Scorer(model, segments, options, team).Run();
}

std::vector<std::string> NoteShortLogs(const Segments& segments, std::size_t rows) {
  std::vector<std::string> names;
  for (const Segment& segment : segments) {
    if (segment.rows < rows) names.push_back(segment.Name());
  }
  if (names.empty()) return {};
  return {fmt::format("{} of {} logs {} too short to score, with fewer than {} rows: {}.",
                      names.size(), segments.size(), names.size() > 1 ? "are" : "is", rows,
                      ListNames(names))};
}

void RequireWindow(const Segments& segments, std::size_t history, std::size_t steps) {
  const Segment longest = std::ranges::max(segments, {}, &Segment::rows);
  if (longest.rows > history + steps) return;
  const std::string& source = longest.episode->source;
  throw std::invalid_argument(fmt::format(
      "A horizon of {} steps{} needs {} rows, but the longest episode, \"{}\"{}, has {}. Lower the "
      "horizon{}, or record longer episodes.",
      steps, history > 0 ? fmt::format(" after a history of {} rows", history) : "",
      history + 1 + steps, longest.Name(), source.empty() ? "" : " (" + source + ")", longest.rows,
      history > 0 ? " or the history" : ""));
}

}  // namespace farstep::internal
