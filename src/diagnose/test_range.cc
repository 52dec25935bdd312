#include "diagnose/test_range.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/checks.h"
#include "diagnose/strays.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostRows = 1000;
constexpr std::size_t kMostWindows = 256;
constexpr std::size_t kLeastWindowsInside = 16;
// Fresh logs from the same source make an excursion of some rows now and then.
constexpr double kRowsInExcursion = 30;
constexpr double kAlarmingExcess = 0.015;
constexpr double kAlarmingWidth = 1.2;
constexpr double kMostExcusedShare = 0.1;

// Those that can leave a range, less the states that the model ignores although they vary.
std::vector<std::size_t> Watched(const Ensemble& model) {
  std::vector<std::size_t> columns = RangedColumns(model.schema);
  for (const StateSpace::Block& block : model.space().blocks()) {
    const std::size_t c = block.columns[0];
    if (model.lowest[c] < model.highest[c] &&
        model.members.front().scaling.feature_gain[block.feature] == 0)
      std::erase(columns, c);
  }
  return columns;
}

}  // namespace

void TestRange::MeasureWidth(const Sample& sample, const Gauge& gauge) {
  const auto mean_square = [&](const Segments& logs) {
    const std::vector<Window> rows = WindowIndex(logs, 1, 1).Spread(kMostRows);
    const Dense inputs =
        gauge.Inputs(StatesAt(gauge.schema(), rows, 0), ActionsAt(gauge.schema(), rows, 0));
    const std::span<const double> values(inputs.data(), inputs.rows() * inputs.columns());
    return MeanProduct(values, values);
  };
  width_ = std::sqrt(mean_square(*test_) / mean_square(sample.segments()));
}

void TestRange::MeasureHarm(const Gauge& gauge, std::size_t horizon) {
  const Forecaster forecaster(*model_);
  const Schema& schema = model_->schema;
  const std::size_t steps = forecaster.past + horizon;
  const std::vector<Window> all =
      WindowIndex(*test_, forecaster.past + 1, horizon).Spread(kMostWindows);
  std::vector<Window> inside = all;
  std::erase_if(inside, [&](const Window& window) {
    return model_
        ->FindOutside({window.states, (steps + 1) * schema.state.size()},
                      {window.actions, steps * schema.action.size()})
        .has_value();
  });
  if (inside.size() == all.size() || inside.size() < kLeastWindowsInside) return;
  const auto error = [&](const std::vector<Window>& windows) {
    return gauge.Error(forecaster.run(windows, horizon),
                       LoggedPaths(schema, windows, {forecaster.past, horizon}));
  };
  harm_ = {error(inside), error(all)};
}

void TestRange::Report(double uncovered_share, Findings& findings) const {
  const Schema& schema = model_->schema;
  std::vector<std::string> logs;
  for (const Segment& log : *test_) {
    if (model_->FindOutside({log.states(0), log.states(log.rows)},
                            {log.actions(0), log.actions(log.rows - 1)}))
      logs.push_back(log.Name());
  }
  if (logs.empty()) return;
  Strays strays(schema, Watched(*model_));
  ForRows(schema, *test_, [&](std::span<const double> values) {
    strays.Add(values, model_->lowest, model_->highest);
  });
  if (strays.share() == 0) return;
  const double excused =
      std::min(kRowsInExcursion / static_cast<double>(CountRows(*test_)), kMostExcusedShare);

  const std::size_t worst = strays.Columns().front();
  Finding finding{
      .cause = Cause::kOutsideTraining,
      .alarm = strays.share() >= uncovered_share + excused + kAlarmingExcess ||
               (strays.share() >= excused && width_ >= kAlarmingWidth),
      .title =
          fmt::format("The test logs leave the training data in {}", ListNames(strays.Names())),
      .evidence = fmt::format("{} of their rows are outside, and some far outside in the logs {}. "
                              "In training, \"{}\" ran "
                              "from {:.6g} to {:.6g}.",
                              Percent(strays.share()), ListNames(logs), strays.Names().front(),
                              model_->lowest[worst], model_->highest[worst]),
      .remedy =
          "Record training logs under those conditions. Forecasts there are extrapolation, and the "
          "bands do not hold for them.",
      .subjects = strays.Names()};
  if (width_ >= kAlarmingWidth) {
    finding.evidence += fmt::format(" They range {:.2g} times as widely.", width_);
  }
  if (const double error = harm_ ? Remainder(harm_->overall, harm_->inside) : 0;
      harm_ && AddsMuch(error, harm_->inside)) {
    finding.alarm = true;
    finding.error = error;
    finding.evidence +=
        fmt::format(" The error is {} of the spread in windows that stay inside, and {} overall.",
                    Percent(harm_->inside), Percent(harm_->overall));
  }
  findings.push_back(std::move(finding));
}

}  // namespace farstep::internal
