// A policy's training as text, JSON, CSV and a page.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "farstep/policy_training.h"
#include "report/charts.h"
#include "report/json.h"
#include "report/text.h"

namespace farstep {
namespace {

using internal::Chart;
using internal::Count;
using internal::Figure;
using internal::Json;

struct Measure {
  const char* name;
  double CurvePoint::* field;
  const char* title;  // Of a chart of its own, or null.
  const char* hint;
  bool log = false;
};

constexpr auto kMeasures = std::to_array<Measure>({
    {"seconds", &CurvePoint::seconds},
    {"return", &CurvePoint::mean_return},
    {"training_return", &CurvePoint::training_return},
    {"critic_error", &CurvePoint::critic_error, "Critics' error",
     "RMS, against their targets. It should stay well below the expected value.", true},
    {"value", &CurvePoint::value, "Expected value",
     "The discounted reward and entropy that the critics expect of the actor."},
    {"entropy", &CurvePoint::entropy, "Entropy", "It should settle at target_entropy."},
    {"temperature", &CurvePoint::temperature, "Temperature", "The weight of the entropy.", true},
    {"model_error", &CurvePoint::model_error, "Model's error",
     "Of the elites on held-out steps, as a share of each channel's spread.", true},
    {"imagined_reward", &CurvePoint::imagined_reward, "Imagined reward for a step",
     "If it rises while the real return does not, the policy is exploiting the model."},
    {"imagined_steps", &CurvePoint::imagined_steps, "Steps in a rollout",
     "Rollouts end early where they terminate or stray far from the data."},
});

constexpr auto kStopReasons = std::to_array({"finished", "time_limit", "interrupted"});

// The evaluation of the policy in the result, and not of an earlier one.
const CurvePoint* Final(const PolicyResult& result) {
  const bool scored = !result.curve.empty() && result.curve.back().step == result.steps &&
                      !result.curve.back().returns.empty();
  return scored ? &result.curve.back() : nullptr;
}

std::string Number(double value) {
  return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : Figure(value);
}

std::string Work(const PolicyResult& result) {
  const std::string updates = Count(result.updates, "update");
  const char* ending = result.stop_reason == StopReason::kFinished    ? ""
                       : result.stop_reason == StopReason::kTimeLimit ? ", up to the time limit"
                                                                      : ", until interrupted";
  return fmt::format("Learned {} in {}{}.",
                     result.algorithm == Algorithm::kOffline
                         ? "offline from " + updates
                         : fmt::format("by {} from {} and {}",
                                       result.algorithm == Algorithm::kSac ? "SAC" : "MBPO",
                                       Count(result.steps, "step"), updates),
                     internal::Duration(result.seconds), ending);
}

std::string Score(const PolicyResult& result) {
  const CurvePoint* point = Final(result);
  if (point == nullptr) return "This policy was not tried on a system, so its return is unknown.";
  const auto [worst, best] = std::ranges::minmax(point->returns);
  return fmt::format("Return: {}, the mean of {} on the system, from {} to {}.",
                     Number(point->mean_return), Count(point->returns.size(), "episode"),
                     Number(worst), Number(best));
}

internal::Series Line(const char* name, const std::vector<CurvePoint>& curve,
                      double CurvePoint::* field) {
  internal::Series line{.name = name, .style = internal::Series::Style::kLineAndPoints};
  for (const CurvePoint& point : curve) {
    if (std::isnan(point.*field)) continue;
    line.x.push_back(static_cast<double>(point.step));
    line.y.push_back(point.*field);
  }
  return line;
}

std::vector<Chart> Charts(const PolicyResult& result) {
  const char* steps = result.algorithm == Algorithm::kOffline ? "Updates" : "Steps on the system";
  internal::Series evaluated = Line("evaluation", result.curve, &CurvePoint::mean_return);
  internal::ChartBand& range = evaluated.bands.emplace_back();
  for (const CurvePoint& point : result.curve) {
    if (point.returns.empty()) continue;
    range.low.push_back(std::ranges::min(point.returns));
    range.high.push_back(std::ranges::max(point.returns));
  }
  std::vector<Chart> charts(1);
  charts[0].title = "Return on the system";
  charts[0].hint = "The band runs from the worst episode to the best. Training episodes explore.";
  charts[0].series = {evaluated, Line("training", result.curve, &CurvePoint::training_return)};
  for (const Measure& measure : kMeasures) {
    if (measure.title == nullptr) continue;
    Chart& chart = charts.emplace_back();
    chart.title = measure.title;
    chart.hint = measure.hint;
    chart.y.log = measure.log;
    chart.series = {Line("", result.curve, measure.field)};
  }
  for (Chart& chart : charts) {
    chart.x.title = steps;
    std::erase_if(chart.series, [](const internal::Series& line) { return line.x.empty(); });
  }
  std::erase_if(charts, [](const Chart& chart) { return chart.series.empty(); });
  return charts;
}

}  // namespace

std::string Verdict(const PolicyResult& result) {
  std::string text = Work(result) + '\n' + Score(result) + '\n';
  if (result.model) text += "Model: " + result.model->description() + ".\n";
  if (result.policy.filter()) text += "The policy sees the state through the model's filter.\n";
  return internal::Printable(text + internal::NoteLines(result.notes));
}

std::string SummaryJson(const PolicyResult& result, const std::string& command) {
  const CurvePoint* last = Final(result);
  Json json;
  json["algorithm"] = Name(result.algorithm);
  json["return"] = last != nullptr ? Json(last->mean_return) : Json();
  json["returns"] = last != nullptr ? Json(last->returns) : Json::array();
  json["stop_reason"] = kStopReasons.at(static_cast<std::size_t>(result.stop_reason));
  json["steps"] = result.steps;
  json["updates"] = result.updates;
  json["seconds"] = result.seconds;
  json["model"] = result.model ? Json(result.model->description()) : Json();
  json["filtered"] = result.policy.filter().has_value();
  json["notes"] = result.notes;
  json["command"] = command;
  for (const auto& [name, value] : result.settings) json["settings"][name] = value;
  json["curve"] = Json::array();
  for (const CurvePoint& point : result.curve) {
    Json& row = json["curve"].emplace_back();
    row["step"] = point.step;
    row["updates"] = point.updates;
    for (const Measure& measure : kMeasures) row[measure.name] = point.*measure.field;
    row["returns"] = point.returns;
  }
  return internal::Dump(json, 1) + '\n';
}

std::string CurveCsv(const std::vector<CurvePoint>& curve) {
  std::string csv = "step,updates";
  for (const Measure& measure : kMeasures) csv += fmt::format(",{}", measure.name);
  for (const CurvePoint& point : curve) {
    csv += fmt::format("\n{},{}", point.step, point.updates);
    for (const Measure& measure : kMeasures) {
      const double value = point.*measure.field;
      csv += std::isnan(value) ? "," : fmt::format(",{:.6g}", value);
    }
  }
  return csv + '\n';
}

std::string ReportHtml(const PolicyResult& result, const std::string& command) {
  internal::ChartPage page{.title = "A policy, learned by farstep",
                           .lead = Work(result) + ' ' + Score(result)};
  if (const CurvePoint* last = Final(result)) {
    page.tiles.push_back({Number(last->mean_return), "return at the last evaluation"});
  }
  if (result.algorithm != Algorithm::kOffline) {
    page.tiles.push_back({std::to_string(result.steps), "steps on the system"});
  }
  page.tiles.push_back({std::to_string(result.updates), "updates"});
  page.tiles.push_back({internal::Duration(result.seconds), "to learn"});
  page.sections.resize(2);
  internal::ChartSection& learning = page.sections[0];
  learning.title = "Learning";
  learning.warnings = result.notes;
  learning.charts = Charts(result);
  internal::ChartSection& run = page.sections[1];
  run.title = "This run";
  run.paragraphs = {"Policy: " + result.policy.description() + '.'};
  if (result.model) run.paragraphs.push_back("Model: " + result.model->description() + '.');
  internal::TextTable& cells = run.tables.emplace_back().cells;
  cells.push_back({"Setting", "Value"});
  for (const auto& [name, value] : result.settings) cells.push_back({name, value});
  run.code = command;
  return ChartPageHtml(page);
}

}  // namespace farstep
