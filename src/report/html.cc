#include <algorithm>

#include "farstep/report.h"
#include "report/assets.h"
#include "report/inspection.h"
#include "report/json.h"
#include "report/page.h"
#include "report/verdict.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostPoints = 600;
constexpr std::size_t kMostPointsOverChannels = 8000;
constexpr std::size_t kMostNoiseRows = 100;
// Enough for millimetres in map coordinates.
constexpr int kStateDigits = 11;

std::size_t PointsPerChannel(std::size_t channels) {
  return std::clamp<std::size_t>(kMostPointsOverChannels / std::max<std::size_t>(channels, 1), 20,
                                 kMostPoints);
}

Json ExampleJson(const Example& example, const Schema& schema) {
  const std::size_t states = schema.state.size();
  const std::size_t rows = example.truth.size() / states;
  const auto steps = Thin(rows, PointsPerChannel(states));
  Json json = {{"episode", example.episode},
               {"start", example.start},
               {"thinned", steps.size() < rows},
               {"steps", steps}};
  for (std::size_t i = 0; i < states; ++i) {
    const auto column = [&](const std::vector<double>& values) {
      return Pick(values, steps, kStateDigits, states, i);
    };
    json["states"].push_back({{"name", schema.state[i]},
                              {"truth", column(example.truth)},
                              {"forecast", column(example.forecast)},
                              {"low", column(example.low)},
                              {"high", column(example.high)}});
  }
  return json;
}

Json PageData(const FitResult& result, const std::string& command) {
  const VerdictParts verdict = Judge(result);
  Json json = FitJson(result, command);
  json["verdict"] = {{"model", verdict.model},
                     {"caption", verdict.errors.caption},
                     {"table", Json::array()},
                     {"findings", Json::array()}};
  for (const auto& row : verdict.errors.cells) json["verdict"]["table"].push_back(row);
  for (const Remark& finding : verdict.findings) {
    json["verdict"]["findings"].push_back({{"text", finding.text}, {"warning", finding.warning}});
  }
  json["notes"] = verdict.notes;
  json["measurement_lines"] = MeasurementLines(result.inspection);
  json["noise_table"] = Json::array();
  if (const auto& measured = result.inspection.measurements) {
    for (const auto& row : NoiseTable(*measured, kMostNoiseRows))
      json["noise_table"].push_back(row);
  }
  const std::size_t channel_points = PointsPerChannel(result.scores.channels.size());
  json["scores"] = ScoresJson(result.scores, kMostPoints, channel_points);
  json["baselines"] = Json::array();
  for (const Scores& baseline : result.baselines) {
    json["baselines"].push_back(ScoresJson(baseline, kMostPoints, channel_points));
  }
  json["median_window"] = ExampleJson(result.scores.median_window, result.model.schema());
  json["worst_window"] = ExampleJson(result.scores.worst_window, result.model.schema());
  return json;
}

}  // namespace
}  // namespace farstep::internal

namespace farstep {

std::string ReportHtml(const FitResult& result, const std::string& command) {
  return internal::PageHtml(internal::kFarstepReportHtml, internal::kFarstepReportJs,
                            internal::PageData(result, command));
}

}  // namespace farstep
