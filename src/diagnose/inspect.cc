#include "diagnose/inspect.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "data/checks.h"
#include "diagnose/actions.h"
#include "diagnose/coverage.h"
#include "diagnose/duplicates.h"
#include "diagnose/dynamics_checks.h"
#include "diagnose/gaps.h"
#include "diagnose/rotations.h"
#include "train/validator.h"

namespace farstep {
namespace internal {
namespace {

constexpr int kDefaultHorizon = 50;
constexpr std::size_t kLongestHorizon = 200;
constexpr std::size_t kLongestPast = 20;

Reach ChooseReach(const Segments& logs, int horizon) {
  const std::size_t rows = TypicalRows(logs);
  return {std::min(kLongestPast, rows / 5),
          std::clamp<std::size_t>(rows / 2, 1, std::min<std::size_t>(horizon, kLongestHorizon))};
}

// Only its ranges are of use.
Ensemble UntrainedModel(const Schema& schema, const Segments& logs) {
  const Task task{Corpus(schema, logs), {}, 1, 0};
  return task.Assemble({Initialize({}, task.corpus, Random(0))});
}

}  // namespace

Inspection InspectChecked(const Schema& schema, const Dataset& data, int horizon,
                          const Ensemble* model, const Segments& test) {
  Segments logs = WholeEpisodes(data);
  const Reach reach = ChooseReach(logs, horizon);
  Inspection inspection{
      .rows = CountRows(logs), .logs = logs.size(), .horizon = reach.horizon, .step = schema.step};
  Findings& findings = inspection.findings;
  CheckGaps(data.faults, inspection.rows, reach.horizon, findings);
  CheckDuplicates(logs, findings);
  const Rotations rotations = FindRotations(schema, logs, reach.horizon);
  std::ranges::copy(rotations.findings, std::back_inserter(findings));
  CheckConstantActions(schema, logs, findings);
  inspection.uncovered_share = CheckCoverage(rotations.schema, logs, findings);

  std::optional<Ensemble> untrained;
  std::optional<TestRange> test_range;
  if (!test.empty())
    test_range.emplace(
        model != nullptr ? *model : untrained.emplace(UntrainedModel(rotations.schema, logs)),
        test);
  Outliers outliers = FindOutliers(schema, StateSpace(rotations.schema), logs);
  CheckDynamics(rotations.schema, logs, outliers, reach,
                {model, test_range ? &*test_range : nullptr}, inspection);
  if (test_range) test_range->Report(inspection.uncovered_share, findings);
  if (outliers.finding) {
    const double error = outliers.finding->error.value();
    outliers.finding->alarm =
        error >= kAlarmingError ||
        (inspection.measurements && AddsMuch(error, inspection.measurements->error));
    findings.push_back(std::move(*outliers.finding));
  }
  Rank(findings);
  return inspection;
}

}  // namespace internal

Inspection Inspect(const Dataset& data, const InspectOptions& options) {
  const std::optional<Model>& model = options.model;
  const int horizon =
      options.horizon.value_or(model ? model->horizon() : internal::kDefaultHorizon);
  if (horizon < 1)
    throw std::invalid_argument(fmt::format("horizon is {}. Give 1 or more, or all.", horizon));
  std::optional<Dataset> data_copy;
  std::optional<Dataset> test_copy;
  const Schema& schema = model ? model->schema() : data.schema;
  const Dataset& matched = internal::MatchSchema(data, schema, data_copy);
  internal::CheckDataset(matched);
  internal::Segments test;
  if (options.test) {
    const Dataset& matched_test = internal::MatchSchema(*options.test, schema, test_copy);
    internal::CheckDataset(matched_test);
    test = internal::WholeEpisodes(matched_test);
  }
  Inspection inspection = internal::InspectChecked(schema, matched, horizon,
                                                   model ? &model->ensemble() : nullptr, test);
  inspection.notes.insert(inspection.notes.begin(), data.notes.begin(), data.notes.end());
  return inspection;
}

}  // namespace farstep
