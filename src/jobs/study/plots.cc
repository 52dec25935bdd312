// The charts of a [[plot]].
#include <cmath>
#include <iterator>

#include "jobs/study/traces.h"

namespace farstep::internal {
namespace {

void AddBands(const Trace& trace, Series& series) {
  const auto extend = [&](std::size_t k, const std::vector<double>& low,
                          const std::vector<double>& high) {
    series.bands.resize(std::max(series.bands.size(), k + 1));
    ChartBand& band = series.bands[k];
    band.low.insert(band.low.end(), low.begin(), low.end());
    band.high.insert(band.high.end(), high.begin(), high.end());
  };
  for (std::size_t k = 0; k < trace.bands.size(); ++k) {
    extend(k, k == 0 ? trace.y : trace.bands[k - 1], trace.bands[k]);
  }
  if (!trace.bands.empty()) return;
  const bool one_seed = trace.seeds.low.empty();
  extend(0, one_seed ? trace.y : trace.seeds.low, one_seed ? trace.y : trace.seeds.high);
}

// One curve, or numbers along the axis `view.x`.
Series MakeSeries(const Traces& traces, const View& view) {
  Series series;
  for (const Trace& trace : traces) {
    if (!view.x.empty() && !trace.labels.contains(view.x)) continue;
    series.y.insert(series.y.end(), trace.y.begin(), trace.y.end());
    series.x.insert(series.x.end(), trace.x.begin(), trace.x.end());
    AddBands(trace, series);
    if (!trace.x.empty()) continue;
    series.labels.push_back(trace.labels.at(view.x.empty() ? "metric" : view.x));
    series.x.push_back(LabelNumber(series.labels.back()));
  }
  std::erase_if(series.bands, [&](const ChartBand& band) {
    return band.low == band.high || band.low.size() != series.y.size();
  });
  if (series.labels.empty()) return series;
  const bool words = std::ranges::any_of(series.x, [](double x) { return std::isnan(x); });
  series.style = view.bars ? Series::Style::kBars
                           : (words ? Series::Style::kPoints : Series::Style::kLineAndPoints);
  if (!view.bars && !words) series.labels.clear();
  return series;
}

// Draws the other channels against `channel`, and not against the step.
Traces AgainstChannel(const Traces& traces, const std::string& channel) {
  Traces others;
  for (const Trace& trace : traces) {
    Labels wanted = trace.labels;
    wanted["channel"] = channel;
    const auto base = std::ranges::find(traces, wanted, &Trace::labels);
    if (base == traces.end() || &*base == &trace) continue;
    others.push_back(trace);
    others.back().x = base->y;
  }
  return others;
}

// The first axis changes slowest.
std::vector<Traces> Panels(const Traces& traces, const Values& axes) {
  std::vector<Traces> panels;
  for (const Traces& row : GroupBy(traces, axes.empty() ? axes : Values{axes.front()})) {
    std::ranges::move(GroupBy(row, axes), std::back_inserter(panels));
  }
  return panels;
}

bool Leaves(const Series& series, const std::vector<double>& range) {
  return !range.empty() &&
         std::ranges::any_of(series.y, [&](double y) { return y < range[0] || y > range[1]; });
}

std::string YTitle(const View& view) {
  if (!view.y_title.empty()) return view.y_title;
  if (!view.gain_over.empty()) return "gain, %";
  return view.ratio_to.empty() ? fmt::format("{}", fmt::join(view.metric, ", ")) : "ratio";
}

}  // namespace

std::vector<Chart> MakeCharts(const Experiment& experiment, const View& view) {
  Traces traces = MergeSeeds(SelectTraces(experiment, view));
  if (!view.x_channel.empty()) traces = AgainstChannel(traces, view.x_channel);
  Values taken = view.panels;
  taken.push_back(view.x);
  const Values lines = VaryingAxes(experiment, traces, taken);
  std::string x_title = "step";
  for (const std::string* title : {&view.x_channel, &view.x, &view.x_title}) {
    if (!title->empty()) x_title = *title;
  }

  std::vector<Chart> charts;
  for (const Traces& panel : Panels(traces, view.panels)) {
    Chart& chart = charts.emplace_back();
    chart.title = LabelsText(panel.front().labels, view.panels);
    chart.x = {x_title, view.log_x};
    chart.y = {YTitle(view), view.log_y};
    for (const Traces& line : GroupBy(panel, lines)) {
      chart.series.push_back(MakeSeries(line, view));
      chart.series.back().name = LabelsText(line.front().labels, lines);
      if (Leaves(chart.series.back(), view.y_range)) chart.y.range = view.y_range;
    }
  }
  return charts;
}

}  // namespace farstep::internal
