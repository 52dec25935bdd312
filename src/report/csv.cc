#include "report/csv.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <iterator>

namespace farstep::internal {
namespace {

bool IsFormula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return false;
  const char lead = text[first];
  if (lead != '+' && lead != '-') return lead == '=' || lead == '@' || lead == '\t' || lead == '\r';
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + first + 1, end, number);
  return error != std::errc() || stop != end || !std::isfinite(number);
}

void AddNames(const std::vector<std::string>& names, std::string& csv) {
  for (const std::string& name : names) csv += ',' + CsvText(name);
}

void AddNumber(double value, std::string& csv) {
  csv += ',';
  if (!std::isnan(value)) fmt::format_to(std::back_inserter(csv), "{}", value);
}

void AddRow(const std::vector<double>& values, std::size_t row, std::size_t width,
            std::string& csv) {
  for (std::size_t i = 0; i < width; ++i) AddNumber(values[row * width + i], csv);
}

}  // namespace

std::string CsvText(std::string_view text) {
  std::string cell = IsFormula(text) ? "'" : "";
  cell += text;
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string ForecastCsv(const Dataset& data, const Samples& samples, bool numbered) {
  const Schema& schema = data.schema;
  const std::size_t states = schema.state.size();
  const bool bands = !samples.at(0).at(0).low.empty();
  std::string csv = "episode,step";
  AddNames(schema.state, csv);
  for (std::size_t i = 0; bands && i < states; ++i) {
    AddNames({schema.state[i] + "_low", schema.state[i] + "_high"}, csv);
  }
  AddNames(schema.output, csv);
  csv += numbered ? ",sample\n" : "\n";

  for (std::size_t episode = 0; episode < data.episodes.size(); ++episode) {
    const std::string name = CsvText(data.episodes[episode].name);
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
      const Forecast& forecast = samples[sample].at(episode);
      for (std::size_t step = 0; step < forecast.horizon; ++step) {
        csv += fmt::format("{},{}", name, step + 1);
        AddRow(forecast.states, step, states, csv);
        for (std::size_t i = 0; bands && i < states; ++i) {
          AddNumber(forecast.low[step * states + i], csv);
          AddNumber(forecast.high[step * states + i], csv);
        }
        AddRow(forecast.outputs, step, schema.output.size(), csv);
        csv += numbered ? fmt::format(",{}\n", sample) : "\n";
      }
    }
  }
  return csv;
}

std::string LogCsv(const Dataset& data) {
  const Schema& schema = data.schema;
  const bool endings = data.episodes.front().ending != Episode::Ending::kUnknown;
  std::string csv = schema.step ? "episode,time" : "episode";
  AddNames(schema.state, csv);
  AddNames(schema.action, csv);
  AddNames(schema.output, csv);
  csv += endings ? ",terminated,truncated\n" : "\n";
  for (const Episode& episode : data.episodes) {
    for (std::size_t row = 0; row < episode.rows; ++row) {
      csv += CsvText(episode.name);
      if (schema.step) csv += fmt::format(",{:.12g}", row * *schema.step);
      AddRow(episode.states, row, schema.state.size(), csv);
      AddRow(episode.actions, row, schema.action.size(), csv);
      AddRow(episode.outputs, row, schema.output.size(), csv);
      for (const auto ending : {Episode::Ending::kTerminated, Episode::Ending::kTimedOut}) {
        if (endings) csv += row + 1 == episode.rows && episode.ending == ending ? ",1" : ",0";
      }
      csv += '\n';
    }
  }
  return csv;
}

}  // namespace farstep::internal
