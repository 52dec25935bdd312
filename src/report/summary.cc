#include "farstep/report.h"
#include "report/json.h"
#include "report/verdict.h"

namespace farstep {
namespace {

using internal::Json;

constexpr std::size_t kMostPoints = 1000;
constexpr std::size_t kMostPointsOverChannels = 20'000;

Json Summarize(const Scores& scores) {
  const std::size_t share = kMostPointsOverChannels / (scores.channels.size() + 1);
  return internal::ScoresJson(scores, kMostPoints, std::clamp<std::size_t>(share, 10, kMostPoints));
}

Json Summarize(const std::vector<Scores>& list) {
  Json json = Json::array();
  for (const Scores& scores : list) json.push_back(Summarize(scores));
  return json;
}

}  // namespace

std::string SummaryJson(const FitResult& result, const std::string& command) {
  Json json = {{"verdict", Verdict(result)}, {"notes", internal::Judge(result).notes}};
  json.update(internal::FitJson(result, command));
  json["scores"] = Summarize(result.scores);
  json["baselines"] = Summarize(result.baselines);
  return internal::Dump(json, 1) + '\n';
}

std::string ComparisonJson(const Comparison& comparison) {
  const Json json = {{"notes", comparison.notes},
                     {"models", Summarize(comparison.models)},
                     {"hold_last", Summarize(comparison.hold_last)}};
  return internal::Dump(json, 1) + '\n';
}

}  // namespace farstep
