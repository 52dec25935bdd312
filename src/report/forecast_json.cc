#include "report/forecast_json.h"

#include <algorithm>
#include <cmath>

#include "farstep/report.h"
#include "report/json.h"

namespace farstep {

const std::string& InputName(const Schema& schema, std::size_t index) {
  const std::size_t states = schema.state.size();
  return index < states ? schema.state[index] : schema.action.at(index - states);
}

}  // namespace farstep

namespace farstep::internal {
namespace {

Json Columns(const std::vector<double>& values, const std::vector<std::string>& names) {
  Json columns = Json::object();
  for (std::size_t i = 0; i < values.size(); ++i) {
    columns[names[i % names.size()]].push_back(values[i]);
  }
  return columns;
}

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

bool Diverged(const Forecast& forecast) {
  return std::ranges::any_of(forecast.states, [](double value) { return !std::isfinite(value); });
}

std::string OutsideColumn(const Forecast& forecast, const Schema& schema) {
  if (forecast.outside.empty() || !forecast.outside.front()) return {};
  return InputName(schema, *forecast.outside.front());
}

std::string ForecastJson(const Dataset& data, const Samples& samples, const std::string& out,
                         const std::vector<std::string>& notes) {
  const Schema& schema = data.schema;
  Json json = {{"out", OrNull(out)}, {"notes", notes}};
  for (std::size_t episode = 0; episode < data.episodes.size(); ++episode) {
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
      const Forecast& forecast = samples[sample].at(episode);
      Json entry = {{"episode", data.episodes[episode].name},
                    {"sample", sample},
                    {"steps", forecast.horizon},
                    {"diverged", Diverged(forecast)},
                    {"outside", OrNull(OutsideColumn(forecast, schema))}};
      if (out.empty()) {
        entry["states"] = Columns(forecast.states, schema.state);
        entry["low"] = Columns(forecast.low, schema.state);
        entry["high"] = Columns(forecast.high, schema.state);
        entry["outputs"] = Columns(forecast.outputs, schema.output);
      }
      json["forecasts"].push_back(std::move(entry));
    }
  }
  return Dump(json) + '\n';
}

}  // namespace farstep::internal
