#include "diagnose/dynamics_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "diagnose/actions.h"
#include "diagnose/bad_logs.h"
#include "diagnose/growth.h"
#include "diagnose/hidden_state.h"
#include "diagnose/noise.h"
#include "diagnose/sampling_rate.h"
#include "diagnose/shifts.h"

namespace farstep::internal {
namespace {

// The work grows with the cube of this.
constexpr std::size_t kMostColumns = 512;
constexpr std::size_t kMostPoles = 150;
constexpr double kLargestBiasInFloors = 5;
constexpr std::size_t kLeastSteps = 20;
constexpr std::size_t kStepsForColumn = 4;

void Measure(Sample& sample, Surrogate& surrogate, std::vector<ActionEffect> actions, Extras extras,
             Inspection& inspection) {
  const Gauge& gauge = surrogate.gauge();
  Findings& findings = inspection.findings;
  if (extras.test != nullptr) extras.test->MeasureWidth(sample, gauge);
  if (extras.model != nullptr) {
    inspection.model_growth = MeasureGrowth(sample, gauge, Forecaster(*extras.model));
    if (extras.test != nullptr) extras.test->MeasureHarm(gauge, sample.reach().horizon);
  }
  CheckShifts(sample, surrogate, actions, findings);

  const Dense slopes = surrogate.StateSlopes(sample);
  const Surrogate biased = surrogate.Biased(sample);
  NoiseSplit noise = SplitNoise(sample, surrogate, slopes);
  const std::optional<Surrogate> informed = CheckHiddenState(sample, surrogate, noise, findings);
  const Surrogate& best = informed ? *informed : surrogate;
  const bool few_poles = (best.terms().past() + 1) * gauge.channels() <= kMostPoles;
  Measurements measurements{
      .poles = Eigenvalues(informed && few_poles ? best.StateSlopes(sample) : slopes),
      .one_step_poles = Eigenvalues(biased.StateSlopes(sample)),
      .growth = MeasureGrowth(sample, gauge, Forecaster(best)).value(),
      .actions = std::move(actions),
      .error = best.error()};
  ReportGrowth(measurements, inspection.model_growth, sample.reach().horizon, findings);
  MeasureFloors(sample, best, noise, measurements);
  // With hidden state, or with next to no noise, the two fits differ for other reasons.
  const double bias = informed ? 0
                               : std::min(Remainder(biased.error(), surrogate.error()),
                                          kLargestBiasInFloors * measurements.sensor_floor);
  CheckSamplingRate(sample, gauge, bias, measurements, findings);
  ReportNoise(measurements, measurements.better_stride ? 0 : bias, informed.has_value(), findings);
  inspection.measurements = std::move(measurements);
}

}  // namespace

void CheckDynamics(const Schema& schema, Segments logs, const Outliers& outliers, Reach reach,
                   Extras extras, Inspection& inspection) {
  const auto skip = [&](const std::string& reason) {
    inspection.notes.push_back(fmt::format(
        "Stability, noise, delay and hidden state were not measured, since {}.", reason));
  };
  const std::size_t columns = schema.state.size() + schema.action.size();
  if (columns > kMostColumns) return skip(fmt::format("there are over {} columns", kMostColumns));
  for (const bool screened : {false, true}) {
    Sample sample(schema, logs, outliers, reach);
    if (sample.windows().empty() ||
        WindowIndex(sample.segments(), 1, 3).size() < kLeastSteps + kStepsForColumn * columns) {
      return skip("the logs are too short");
    }
    Gauge gauge(Corpus(sample.schema(), sample.segments()));
    if (gauge.channels() == 0) return skip("the state never changes");
    Findings on_actions;
    std::vector<ActionEffect> actions = CheckFreedom(sample, gauge, on_actions);
    Surrogate surrogate = Surrogate::Fit(gauge, sample);
    if (!screened && CheckBadLogs(surrogate, reach, logs, inspection.findings)) continue;
    std::ranges::move(on_actions, std::back_inserter(inspection.findings));
    return Measure(sample, surrogate, std::move(actions), extras, inspection);
  }
}

}  // namespace farstep::internal
