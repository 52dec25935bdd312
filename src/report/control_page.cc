#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "control/signal.h"
#include "report/charts.h"
#include "report/control_text.h"

namespace farstep {
namespace internal {
namespace {

constexpr std::size_t kMostEpisodes = 3;
constexpr std::size_t kMostColumns = 40;

Series Numbered(const char* name, std::span<const double> values, double first,
                Series::Style style) {
  Series series{name, std::vector<double>(values.size()), {values.begin(), values.end()}, style};
  std::iota(series.x.begin(), series.x.end(), first);
  return series;
}

Chart LearningCurve(const Learning& learning) {
  const std::vector<double> returns = Returns(learning.logs);
  const std::size_t random = learning.random_episodes;
  Chart chart{.title = "Return while learning", .x = {"episode"}, .y = {"return"}};
  chart.series = {
      Numbered("random actions", std::span(returns).first(random), 0, Series::Style::kPoints),
      Numbered("controller", std::span(returns).subspan(random), static_cast<double>(random),
               Series::Style::kLineAndPoints)};
  return chart;
}

Chart LatencyCurve(const ControlResult& result) {
  std::vector<double> sorted = result.latencies;
  std::ranges::sort(sorted, std::greater());
  Chart chart{.title = "Latency",
              .hint = "The share of control steps that took at least this long.",
              .x = {"ms"},
              .y = {"share of steps", /*log=*/true}};
  Series& series = chart.series.emplace_back();
  for (std::size_t k = 0; k < sorted.size(); k += 1 + k / 50) {
    series.x.push_back(1e3 * sorted[k]);
    series.y.push_back(static_cast<double>(k + 1) / static_cast<double>(sorted.size()));
  }
  return chart;
}

ChartSection Overview(const ControlResult& result) {
  ChartSection section{.paragraphs = ControlFindings(result), .warnings = ControlWarnings(result)};
  if (const std::vector<double> returns = Returns(result.logs); !returns.empty()) {
    Chart chart{.title = "Return of each scored episode", .x = {"episode"}, .y = {"return"}};
    chart.series = {Numbered("", returns, 0, Series::Style::kBars)};
    section.charts.push_back(chart);
    if (result.learning) section.charts.push_back(LearningCurve(*result.learning));
  }
  section.charts.push_back(LatencyCurve(result));
  return section;
}

Chart ColumnChart(const ControlResult& result, std::vector<double> Episode::* values,
                  const std::vector<std::string>& names, std::size_t column) {
  const Dataset& logs = result.logs;
  const std::string& name = names[column];
  Chart chart{.title = name, .x = {logs.schema.step ? "seconds" : "step"}};
  const auto add = [&](Series series, std::size_t rows, const auto& value) {
    for (std::size_t row = 0; row < rows; ++row) {
      series.x.push_back(static_cast<double>(row) * logs.schema.step.value_or(1));
      series.y.push_back(value(row));
    }
    chart.series.push_back(std::move(series));
  };
  std::size_t longest = 0;
  for (std::size_t k = 0; k < std::min(logs.episodes.size(), kMostEpisodes); ++k) {
    const Episode& episode = logs.episodes[k];
    longest = std::max(longest, episode.rows);
    add({"episode " + episode.name}, episode.rows,
        [&](std::size_t row) { return (episode.*values)[row * names.size() + column]; });
  }
  std::vector<double> target;
  if (result.controller.target.contains(name)) target = {result.controller.target.at(name)};
  if (result.reference.contains(name)) target = result.reference.at(name);
  if (target.empty()) return chart;
  add({.name = "reference", .style = Series::Style::kDashed}, longest,
      [&](std::size_t row) { return ValueAt(target, row); });
  return chart;
}

ChartSection Trajectories(const ControlResult& result) {
  const Schema& schema = result.logs.schema;
  ChartSection section{.title = "The first episodes"};
  for (const auto& [values, names] : {std::pair(&Episode::states, &schema.state),
                                      {&Episode::actions, &schema.action},
                                      {&Episode::outputs, &schema.output}}) {
    for (std::size_t c = 0; c < std::min(names->size(), kMostColumns); ++c)
      section.charts.push_back(ColumnChart(result, values, *names, c));
  }
  return section;
}

}  // namespace
}  // namespace internal

std::string ControlHtml(const ControlResult& result) {
  internal::ChartPage page{.title = "Control of " + result.system};
  if (result.model) page.lead = "The model: " + result.model->description();
  if (const double mean = internal::MeanReturn(result); !std::isnan(mean))
    page.tiles.push_back({fmt::format("{:.4g}", mean), "mean return"});
  const internal::Latency latency = internal::LatencyOf(result);
  page.tiles.push_back({internal::Figure(1e3 * latency.median) + " ms", "median latency"});
  page.tiles.push_back({internal::Figure(1e3 * latency.p99) + " ms", "99th percentile"});
  page.tiles.push_back({std::to_string(result.missed_deadlines), "missed deadlines"});
  page.sections.push_back(internal::Overview(result));
  page.sections.push_back(internal::Trajectories(result));
  return internal::ChartPageHtml(page);
}

}  // namespace farstep
