// The cells of a [[table]].
#include <cmath>

#include "jobs/study/rank_correlation.h"
#include "jobs/study/traces.h"

namespace farstep::internal {
namespace {

std::string NumberText(double value, int digits) {
  if (!std::isfinite(value)) return Figure(value);
  const bool whole = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e5;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
}

std::string RangeText(double value, double low, double high, int digits) {
  const std::array ends = {NumberText(low, digits), NumberText(high, digits)};
  const std::string text = NumberText(value, digits);
  return ends[0] == ends[1] ? text : fmt::format("{} ({} to {})", text, ends[0], ends[1]);
}

std::string CellText(const Trace& trace, const View& view) {
  if (!view.spread || trace.seeds.low.empty()) return NumberText(trace.y[0], view.digits);
  return RangeText(trace.y[0], trace.seeds.low[0], trace.seeds.high[0], view.digits);
}

Values LabelCells(const Labels& labels, const Values& axes) {
  Values cells;
  for (const std::string& axis : axes)
    cells.push_back(labels.contains(axis) ? labels.at(axis) : "");
  return cells;
}

ChartTable ValueTable(const Experiment& experiment, const View& view) {
  const Traces traces = MergeSeeds(SelectTraces(experiment, view));
  if (traces.empty()) return {};
  Values across = view.columns;
  if (across.empty()) across = view.at.size() > 1 ? Values{"metric", "at"} : Values{"metric"};
  Values down = VaryingAxes(experiment, traces, across);
  const std::vector<Traces> columns = GroupBy(traces, across);

  ChartTable table{view.title, {down}};
  for (const Traces& column : columns) {
    table.cells[0].push_back(LabelsText(column.front().labels, across));
    if (!view.published.empty()) table.cells[0].emplace_back("published");
  }
  std::vector<double> misses;
  for (const Traces& row : GroupBy(traces, down)) {
    Values& cells = table.cells.emplace_back(LabelCells(row.front().labels, down));
    const auto published = view.published.find(fmt::format("{}", fmt::join(cells, ", ")));
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const auto trace = std::ranges::find_if(row, [&](const Trace& one) {
        return LabelCells(one.labels, across) == LabelCells(columns[k].front().labels, across);
      });
      cells.push_back(trace == row.end() ? "-" : CellText(*trace, view));
      if (view.published.empty()) continue;
      const bool known =
          published != view.published.end() && published->second.size() == columns.size();
      const double theirs = known ? published->second[k] : NAN;
      cells.push_back(NumberText(theirs, view.digits));
      if (trace == row.end() || std::isnan(theirs)) continue;
      misses.push_back(std::isnan(trace->y[0]) ? INFINITY : std::abs(trace->y[0] / theirs - 1));
    }
  }
  if (!misses.empty()) {
    table.caption += fmt::format(" (median miss {:.1f}% over {})", 100 * Median(misses),
                                 Count(misses.size(), "published value"));
  }
  return table;
}

// Every job counts as one model, whatever its seed.
ChartTable RankTable(const Experiment& experiment, const View& view) {
  View of_target = view;
  of_target.metric = {view.rank_against};
  of_target.at.clear();
  const Traces targets = SelectTraces(experiment, of_target);
  Values down = view.columns;
  AddMissing(view.at.size() > 1 ? Values{"metric", "at"} : Values{"metric"}, down);
  ChartTable table{view.title, {down}};
  table.cells[0].insert(table.cells[0].end(),
                        {"jobs", "rank correlation with " + view.rank_against + " (95% interval)"});
  for (const Traces& row : GroupBy(SelectTraces(experiment, view), down)) {
    std::vector<std::array<double, 2>> pairs;
    for (const Trace& trace : row) {
      Labels wanted = trace.labels;
      wanted["metric"] = view.rank_against;
      wanted["at"] = "last";
      const auto target = std::ranges::find(targets, wanted, &Trace::labels);
      if (target == targets.end() || std::isnan(target->y[0]) || std::isnan(trace.y[0])) continue;
      pairs.push_back({trace.y[0], target->y[0]});
    }
    const RankCorrelation found = CorrelateRanks(pairs);
    Values& cells = table.cells.emplace_back(LabelCells(row.front().labels, down));
    cells.push_back(std::to_string(pairs.size()));
    cells.push_back(RangeText(found.value, found.low, found.high, view.digits));
  }
  return table.cells.size() > 1 ? table : ChartTable();
}

}  // namespace

ChartTable MakeTable(const Experiment& experiment, const View& view) {
  return view.rank_against.empty() ? ValueTable(experiment, view) : RankTable(experiment, view);
}

}  // namespace farstep::internal
