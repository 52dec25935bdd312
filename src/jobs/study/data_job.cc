// Measures the training data themselves.
#include <cmath>
#include <limits>

#include "data/statistics.h"
#include "jobs/study/job_logs.h"

namespace farstep::internal {
namespace {

constexpr double kDefaultDecayedNorm = 1e-4;

double DecayedNorm(const Settings& settings) {
  double norm = kDefaultDecayedNorm;
  ReadSetting(settings, "decayed_norm", norm);
  return norm;
}

// Of `term(i)` over the `width` values of a row.
template <class Term>
double Norm(std::size_t row, std::size_t width, const Term& term) {
  double square = 0;
  for (std::size_t i = row * width; i < (row + 1) * width; ++i) square += term(i) * term(i);
  return std::sqrt(square);
}

void AddSizes(const Dataset& data, double decayed_norm, Metrics& metrics) {
  const std::size_t width = data.schema.state.size();
  Moments changes;
  Moments states;
  Moments decay;
  for (const Episode& episode : data.episodes) {
    const std::vector<double>& s = episode.states;
    double decayed = std::numeric_limits<double>::quiet_NaN();
    for (std::size_t row = 1; row < episode.rows; ++row) {
      const double size = Norm(row, width, [&](std::size_t i) { return s[i]; });
      states.Add(size);
      changes.Add(Norm(row, width, [&](std::size_t i) { return s[i] - s[i - width]; }));
      if (size < decayed_norm && std::isnan(decayed)) decayed = row;
    }
    decay.Add(decayed);
  }
  metrics.insert(metrics.end(), {{"change_mean", {changes.mean()}},
                                 {"change_deviation", {changes.deviation()}},
                                 {"state_mean", {states.mean()}},
                                 {"state_deviation", {states.deviation()}},
                                 {"decay_steps", {decay.mean()}}});
}

// The true change of state in a step against the change in the noise, each as an RMS length.
double SignalToNoise(const JobLogs& logs) {
  const std::size_t width = logs.data.schema.state.size();
  Moments signal;
  Moments noise;
  for (std::size_t k = 0; k < logs.clean.episodes.size(); ++k) {
    const std::vector<double>& clean = logs.clean.episodes[k].states;
    const std::vector<double>& noisy = logs.data.episodes[k].states;
    for (std::size_t i = width; i < clean.size(); ++i) {
      signal.Add(clean[i] - clean[i - width]);
      noise.Add(noisy[i] - noisy[i - width] - (clean[i] - clean[i - width]));
    }
  }
  return signal.rms() / noise.rms();
}

void Simplify(Settings& settings, bool tiny) {
  if (tiny) Cap(settings, "episodes", 4);
}

void Check(const Settings& settings, JobContext& context) {
  DecayedNorm(settings);
  CheckLogs(settings, Role::kTraining, context);
}

Metrics Run(const Settings& settings, JobContext& context) {
  const JobLogs logs = MakeLogs(settings, Role::kTraining, context);
  Metrics metrics;
  AddSizes(logs.data, DecayedNorm(settings), metrics);
  AddRows("logged", logs.data.schema, logs.data.episodes.front().states, metrics);
  if (logs.clean.episodes.empty()) return metrics;
  AddRows("clean", logs.data.schema, logs.clean.episodes.front().states, metrics);
  metrics.push_back({"signal_to_noise", {SignalToNoise(logs)}});
  return metrics;
}

}  // namespace

JobKind DataKind() {
  Values settings = LogSettings();
  settings.emplace_back("decayed_norm");
  return {"data",
          settings,
          {"data", "test"},
          {"change_mean", "change_deviation", "state_mean", "state_deviation", "decay_steps",
           "signal_to_noise", "logged", "clean"},
          Simplify,
          Check,
          Run};
}

}  // namespace farstep::internal
