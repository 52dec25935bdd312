#include "report/charts.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "report/assets.h"
#include "report/page.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostPoints = 4000;
constexpr int kDigits = 7;
constexpr std::array kStyles = {"line", "dashed", "line_and_points", "points", "bars"};

Json SeriesJson(const Series& series) {
  const auto indices = Thin(series.y.size(), kMostPoints);
  const auto check = [&](std::size_t size) {
    if (size == series.y.size()) return;
    throw std::logic_error(fmt::format("ChartPageHtml: \"{}\" has {} values, but a part has {}.",
                                       series.name, series.y.size(), size));
  };
  const auto pick = [&](const std::vector<double>& values) {
    check(values.size());
    return values.empty() ? Json::array() : Pick(values, indices, kDigits);
  };
  Json json = {{"name", series.name},
               {"style", kStyles.at(static_cast<std::size_t>(series.style))},
               {"x", series.labels.empty() ? pick(series.x) : Json::array()},
               {"y", pick(series.y)},
               {"bands", Json::array()}};
  if (!series.labels.empty()) {
    check(series.labels.size());
    for (const std::size_t index : indices) json["x"].push_back(series.labels[index]);
  }
  for (const ChartBand& band : series.bands) {
    json["bands"].push_back({{"low", pick(band.low)}, {"high", pick(band.high)}});
  }
  return json;
}

Json AxisJson(const ChartAxis& axis) {
  return {{"title", axis.title}, {"log", axis.log}, {"range", axis.range}};
}

Json SectionJson(const ChartSection& section) {
  Json json = {{"title", section.title},       {"paragraphs", section.paragraphs},
               {"warnings", section.warnings}, {"charts", Json::array()},
               {"tables", Json::array()},      {"code", section.code}};
  for (const Chart& chart : section.charts) {
    Json series = Json::array();
    for (const Series& one : chart.series) series.push_back(SeriesJson(one));
    json["charts"].push_back({{"title", chart.title},
                              {"hint", chart.hint},
                              {"x", AxisJson(chart.x)},
                              {"y", AxisJson(chart.y)},
                              {"series", std::move(series)}});
  }
  for (const ChartTable& table : section.tables) {
    if (table.cells.empty()) continue;
    json["tables"].push_back({{"caption", table.caption}, {"cells", table.cells}});
  }
  return json;
}

}  // namespace

std::string ChartPageHtml(const ChartPage& page) {
  Json json = {{"title", page.title},
               {"lead", page.lead},
               {"tiles", Json::array()},
               {"sections", Json::array()}};
  for (const ChartTile& tile : page.tiles) {
    json["tiles"].push_back({{"value", tile.value}, {"label", tile.label}});
  }
  for (const ChartSection& section : page.sections) {
    json["sections"].push_back(SectionJson(section));
  }
  return PageHtml(kFarstepChartsHtml, kFarstepChartsJs, json);
}

}  // namespace farstep::internal
