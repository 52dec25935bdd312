#include "jobs/study/traces.h"

#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

namespace farstep::internal {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// A curve as it is if `at` is empty, or else one number from it.
std::optional<Metric> Reduce(Metric metric, const std::string& at) {
  if (at.empty() || metric.x.empty()) return metric;
  double value = metric.y.back();
  if (at == "mean") {
    value = std::accumulate(metric.y.begin(), metric.y.end(), 0.0) / metric.y.size();
  } else if (at != "last") {
    const auto place = std::ranges::find(metric.x, LabelNumber(at));
    if (place == metric.x.end()) return {};
    value = metric.y[place - metric.x.begin()];
  }
  metric.x.clear();
  metric.y = {value};
  return metric;
}

// One for each channel. An axis can stand for a metric, to show what `best` chose.
Metrics Find(const Cell& cell, const std::string& name, const std::string& at) {
  Metrics found;
  for (const Metric& metric : *cell.metrics) {
    if (metric.name != name) continue;
    if (auto reduced = Reduce(metric, at)) found.push_back(std::move(*reduced));
  }
  if (found.empty() && cell.labels.contains(name)) {
    found.push_back({name, {LabelNumber(cell.labels.at(name))}});
  }
  return found;
}

// The cells that are done. Of those that differ only on the axis of `best`, the best one, once all
// are done.
std::vector<const Cell*> Contenders(const Experiment& experiment, const View& view,
                                    const std::string& at) {
  const auto [axis, metric] =
      view.best.empty() ? std::pair<const std::string, std::string>() : *view.best.begin();
  const auto score = [&](const Cell* cell) {
    const Metrics found = Find(*cell, metric, at);
    return found.empty() || std::isnan(found.front().y.back()) ? -INFINITY : found.front().y.back();
  };
  std::map<Labels, std::size_t> places;
  std::vector<const Cell*> chosen;
  for (const Cell& cell : experiment.cells) {
    Labels others = cell.labels;
    others.erase(axis);
    const auto [place, added] = places.try_emplace(others, chosen.size());
    if (added) chosen.push_back(&cell);
    const Cell*& best = chosen[place->second];
    if (added || best->metrics == nullptr) continue;
    if (cell.metrics == nullptr || score(&cell) > score(best)) best = &cell;
  }
  std::erase_if(chosen, [](const Cell* cell) { return cell->metrics == nullptr; });
  return chosen;
}

void AddTraces(const Cell& cell, const View& view, const std::string& at, Traces& traces) {
  for (const std::string& name : view.metric) {
    for (Metric& metric : Find(cell, name, at)) {
      Trace& trace = traces.emplace_back();
      trace.labels = cell.labels;
      for (const auto& [axis, by] : view.best) trace.labels.erase(axis);
      trace.labels["metric"] = name;
      if (!at.empty()) trace.labels["at"] = at;
      if (!metric.channel.empty()) trace.labels["channel"] = metric.channel;
      for (const std::string& band : view.bands) {
        for (Metric& edge : Find(cell, band, at)) {
          if (edge.channel == metric.channel && edge.x == metric.x) trace.bands.push_back(edge.y);
        }
      }
      trace.x = std::move(metric.x);
      trace.y = std::move(metric.y);
    }
  }
}

// Each trace against the one that has the `baseline` labels, and whose other labels it shares.
Traces Compare(const Traces& traces, const Labels& baseline, bool gain) {
  const auto is_baseline = [&](const Trace& trace) {
    return std::ranges::includes(trace.labels, baseline);
  };
  Traces bases;
  std::ranges::copy_if(traces, std::back_inserter(bases), is_baseline);
  Traces compared;
  for (const Trace& trace : traces) {
    if (is_baseline(trace)) continue;
    Labels wanted = baseline;
    wanted.insert(trace.labels.begin(), trace.labels.end());
    const auto base = std::ranges::find_if(bases, [&](const Trace& one) {
      return std::ranges::includes(wanted, one.labels) && one.x == trace.x;
    });
    if (base == bases.end()) continue;
    Trace& result = compared.emplace_back(trace);
    result.bands.clear();
    for (std::size_t i = 0; i < result.y.size(); ++i) {
      const double from = base->y[i];
      result.y[i] = gain ? 100 * (trace.y[i] - from) / std::abs(from) : trace.y[i] / from;
    }
  }
  return compared;
}

Trace Merge(const Traces& seeds) {
  Trace merged = std::ranges::min(seeds, {}, [](const Trace& trace) { return trace.y.size(); });
  merged.labels.erase("seed");
  if (seeds.size() == 1) return merged;
  std::vector<double> values(seeds.size());
  for (std::size_t i = 0; i < merged.y.size(); ++i) {
    for (std::size_t band = 0; band < merged.bands.size(); ++band) {
      std::ranges::transform(seeds, values.begin(),
                             [&](const Trace& t) { return t.bands.at(band)[i]; });
      merged.bands[band][i] = Median(values);
    }
    std::ranges::transform(seeds, values.begin(), [&](const Trace& t) { return t.y[i]; });
    merged.y[i] = Median(values);
    merged.seeds.low.push_back(std::ranges::min(values));
    merged.seeds.high.push_back(std::ranges::max(values));
  }
  return merged;
}

template <class Key>
std::vector<Traces> Group(const Traces& traces, const Key& keep_axis) {
  std::map<Labels, std::size_t> places;
  std::vector<Traces> groups;
  for (const Trace& trace : traces) {
    Labels key = trace.labels;
    std::erase_if(key, [&](const auto& label) { return !keep_axis(label.first); });
    const auto [place, added] = places.try_emplace(key, groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(trace);
  }
  return groups;
}

std::optional<std::string> LabelOn(const Labels& labels, const std::string& axis) {
  const auto found = labels.find(axis);
  return found == labels.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Traces SelectTraces(const Experiment& experiment, const View& view) {
  const bool numbers = view.table || !view.x.empty();
  Traces traces;
  for (const std::string& at : view.at.empty() ? Values{numbers ? "last" : ""} : view.at) {
    for (const Cell* cell : Contenders(experiment, view, at)) AddTraces(*cell, view, at, traces);
  }
  if (!view.gain_over.empty()) traces = Compare(traces, view.gain_over, true);
  if (!view.ratio_to.empty()) traces = Compare(traces, view.ratio_to, false);
  std::erase_if(traces, [&](const Trace& trace) {
    const auto other = [&](const auto& wanted) {
      const auto label = LabelOn(trace.labels, wanted.first);
      return label && !Contains(wanted.second, *label);
    };
    return std::ranges::any_of(view.where, other) ||
           (view.first_seed &&
            LabelOn(trace.labels, "seed") != LabelOn(experiment.cells.front().labels, "seed"));
  });
  return traces;
}

Traces MergeSeeds(const Traces& traces) {
  Traces merged;
  for (const Traces& seeds :
       Group(traces, [](const std::string& axis) { return axis != "seed"; })) {
    merged.push_back(Merge(seeds));
  }
  return merged;
}

Values VaryingAxes(const Experiment& experiment, const Traces& traces, const Values& taken) {
  Values axes = experiment.axes;
  axes.insert(axes.end(), {"channel", "metric", "at"});
  const std::vector<Traces> groups = GroupBy(traces, taken);
  std::erase_if(axes, [&](const std::string& axis) {
    return std::ranges::all_of(groups, [&](const Traces& group) {
      return std::ranges::all_of(group, [&](const Trace& trace) {
        return LabelOn(trace.labels, axis) == LabelOn(group.front().labels, axis);
      });
    });
  });
  return axes;
}

std::vector<Traces> GroupBy(const Traces& traces, const Values& axes) {
  return Group(traces, [&](const std::string& axis) { return Contains(axes, axis); });
}

double Median(std::vector<double> values) {
  if (values.empty() || std::ranges::any_of(values, [](double v) { return std::isnan(v); })) {
    return kNan;
  }
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2] / 2 + values[values.size() / 2] / 2;
}

double LabelNumber(const std::string& label) {
  double number = 0;
  const char* end = label.data() + label.size();
  const auto [stop, error] = std::from_chars(label.data(), end, number);
  return error == std::errc() && stop == end ? number : kNan;
}

}  // namespace farstep::internal
