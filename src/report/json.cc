#include "report/json.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "report/inspection.h"

namespace farstep::internal {
namespace {

constexpr int kCurveDigits = 6;
constexpr std::array kStopReasons = {"finished", "time_limit", "interrupted"};

double Round(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

Json StepNumbers(std::vector<std::size_t> indices) {
  for (std::size_t& index : indices) ++index;
  return indices;
}

Json PercentilesJson(const Percentiles& percentiles, const std::vector<std::size_t>& indices) {
  return {{"median", Pick(percentiles.median, indices, kCurveDigits)},
          {"p65", Pick(percentiles.p65, indices, kCurveDigits)},
          {"p95", Pick(percentiles.p95, indices, kCurveDigits)}};
}

Json ColumnsJson(const Schema& schema) {
  Json angles = Json::array();
  for (const Angle& angle : schema.angles) {
    angles.push_back({{"name", angle.name}, {"degrees", angle.degrees}});
  }
  return {{"state", schema.state},    {"action", schema.action},
          {"output", schema.output},  {"angles", angles},
          {"time", schema.time},      {"quaternions", schema.quaternions},
          {"episode", schema.episode}};
}

Json TrustJson(const Trust& trust) {
  if (trust.channels.empty()) return nullptr;
  Json json = {{"steps", trust.steps},
               {"checked_steps", trust.checked_steps},
               {"windows", trust.windows},
               {"logs", trust.logs}};
  for (const ChannelTrust& channel : trust.channels) {
    json["channels"].push_back({{"name", channel.name},
                                {"tolerance", channel.tolerance},
                                {"tolerance_given", channel.tolerance_given},
                                {"steps", channel.steps}});
  }
  return json;
}

}  // namespace

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::vector<std::size_t> Thin(std::size_t count, std::size_t most) {
  std::vector<std::size_t> indices;
  const std::size_t dense = count <= most ? count : most / 10;
  indices.reserve(std::min(count, most));
  for (std::size_t i = 0; i < dense; ++i) indices.push_back(i);
  for (std::size_t i = 1; count > most && i <= most - dense; ++i) {
    indices.push_back(dense + i * (count - dense) / (most - dense) - 1);
  }
  return indices;
}

Json Pick(const std::vector<double>& values, const std::vector<std::size_t>& indices, int digits,
          std::size_t stride, std::size_t offset) {
  Json picked = Json::array();
  for (const std::size_t index : indices) {
    const std::size_t at = index * stride + offset;
    if (at < values.size()) picked.push_back(Round(values[at], digits));
  }
  return picked;
}

Json ScoresJson(const Scores& scores, std::size_t most_points, std::size_t most_channel_points) {
  const auto steps = Thin(scores.horizon, most_points);
  const auto channel_steps = Thin(scores.horizon, most_channel_points);
  const auto rows = Thin(scores.one_step_error.median.size(), most_points);
  Json channels = Json::array();
  for (const ChannelScore& channel : scores.channels) {
    channels.push_back({{"name", channel.name},
                        {"final_rmse", channel.rmse.empty() ? NAN : channel.rmse.back()},
                        {"mean_rmse", channel.mean_rmse},
                        {"mean_r2", channel.mean_r2},
                        {"rmse", Pick(channel.rmse, channel_steps, kCurveDigits)}});
  }
  Json one_step = PercentilesJson(scores.one_step_error, rows);
  one_step["rows"] = rows;
  return {{"name", scores.name},
          {"horizon", scores.horizon},
          {"windows", scores.windows},
          {"episodes", scores.episodes},
          {"diverged", scores.diverged},
          {"mean_r2", scores.mean_r2},
          {"channel_steps", StepNumbers(channel_steps)},
          {"channels", channels},
          {"steps", StepNumbers(steps)},
          {"error", PercentilesJson(scores.error, steps)},
          {"r2", Pick(scores.r2, steps, kCurveDigits + 3)},
          {"coverage", Pick(scores.coverage, steps, kCurveDigits)},
          {"one_step_error", one_step}};
}

Json FitJson(const FitResult& result, const std::string& command) {
  const Model& model = result.model;
  const Schema& schema = model.schema();
  Json json = {{"command", command},
               {"model",
                {{"description", model.description()},
                 {"horizon", model.horizon() == kAllSteps ? Json("all") : Json(model.horizon())},
                 {"history", model.history()},
                 {"step", schema.step.value_or(NAN)},
                 {"columns", ColumnsJson(schema)}}},
               {"stop_reason", kStopReasons.at(static_cast<std::size_t>(result.stop_reason))},
               {"seconds", result.seconds},
               {"scored_on", result.scored_on},
               {"trust", TrustJson(result.trust)},
               {"inspection", ToJson(result.inspection)},
               {"structure", result.structure},
               {"ingredients", Json::array()},
               {"candidates", Json::array()},
               {"split", Json::array()}};
  for (const Ingredient& ingredient : result.ingredients) {
    json["ingredients"].push_back(
        {{"name", ingredient.name}, {"validation_error", ingredient.validation_error}});
  }
  for (const Candidate& candidate : result.candidates) {
    json["candidates"].push_back({{"name", candidate.name},
                                  {"validation_error", candidate.validation_error},
                                  {"parameters", candidate.parameters},
                                  {"updates", candidate.updates},
                                  {"chosen", candidate.chosen},
                                  {"remark", candidate.remark}});
  }
  for (const DataPart& part : result.split) {
    json["split"].push_back(
        {{"role", part.role}, {"rows", part.rows}, {"episodes", part.episodes}});
  }
  return json;
}

}  // namespace farstep::internal
