#include "io/segments.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace farstep::internal {
namespace {

using Ending = Episode::Ending;

std::vector<TableSegment> LabelledSegments(const Table& table) {
  std::vector<TableSegment> segments;
  for (const Label& label : table.labels) {
    if (!segments.empty()) segments.back().end = label.row;
    segments.push_back({.begin = label.row, .end = table.rows.size(), .label = label.text});
  }
  if (segments.empty()) segments.push_back({.end = table.rows.size()});
  return segments;
}

// Parallel simulators write a row of each episode in turn.
void GatherInterleaved(Table& table, Notes& notes) {
  if (2 * table.labels.size() <= table.rows.size()) return;
  std::vector<TableSegment> runs = LabelledSegments(table);
  std::map<std::string, std::size_t> order;
  for (const TableSegment& run : runs) order.emplace(run.label, order.size());
  if (order.size() == runs.size()) return;
  std::ranges::stable_sort(runs, {}, [&](const TableSegment& run) { return order.at(run.label); });
  Table gathered{.rows = Rows(table.rows.width()), .timed = table.timed};
  gathered.Resize(table.rows.size());
  table.labels.clear();
  table.breaks.clear();
  std::size_t next = 0;
  for (const TableSegment& run : runs) {
    table.SetLabel(next, run.label);
    for (std::size_t row = run.begin; row < run.end; ++row, ++next) {
      gathered.CopyRow(next, table, row);
      gathered.numbers.Set(next, table.numbers[row]);
    }
  }
  table.rows = std::move(gathered.rows);
  table.times = std::move(gathered.times);
  table.numbers = std::move(gathered.numbers);
  notes.Count("The interleaved rows of episodes were gathered by their labels",
              [&] { return table.file; });
}

bool IsSet(const double* row, std::optional<std::size_t> flag) { return flag && row[*flag] == 1; }

Ending EndingAt(const double* row, const Markers& markers) {
  if (IsSet(row, markers.terminated)) return Ending::kTerminated;
  if (IsSet(row, markers.timed_out)) return Ending::kTimedOut;
  return IsSet(row, markers.done) && markers.timed_out ? Ending::kTerminated : Ending::kUnknown;
}

bool EndsBetween(const double* row, const double* next, const Markers& markers) {
  if (EndingAt(row, markers) != Ending::kUnknown || IsSet(row, markers.done) ||
      IsSet(next, markers.first))
    return true;
  for (std::size_t i = 0; markers.next_state && i < markers.states; ++i) {
    // The two copies may have been stored at different precisions.
    if (std::abs(row[*markers.next_state + i] - next[i]) > 1e-6 * std::abs(next[i])) return true;
  }
  return false;
}

std::vector<TableSegment> FlaggedSegments(const Table& table, const Markers& markers,
                                          Notes& notes) {
  std::vector<TableSegment> segments;
  std::size_t begin = 0;
  for (std::size_t end = 1; end <= table.rows.size(); ++end) {
    if (end < table.rows.size() && !EndsBetween(table.rows[end - 1], table.rows[end], markers))
      continue;
    segments.push_back({.begin = begin, .end = end, .label = std::to_string(segments.size())});
    begin = end;
  }
  if (segments.size() == 1) {
    segments[0].label.clear();
  } else {
    notes.Count("Episodes were told apart by flags or next states, which --episode none turns off",
                [&] { return table.file; });
  }
  return segments;
}

}  // namespace

std::vector<TableSegment> FindSegments(Table& table, const Markers& markers, Notes& notes) {
  GatherInterleaved(table, notes);
  std::vector<TableSegment> segments =
      markers.split ? FlaggedSegments(table, markers, notes) : LabelledSegments(table);
  const std::optional<std::size_t> flag =
      markers.terminated ? markers.terminated : markers.timed_out;
  for (TableSegment& segment : segments) {
    std::size_t last = segment.end - 1;
    // A final state that no action follows has no flags of its own.
    if (flag && last > segment.begin && std::isnan(table.rows[last][*flag])) --last;
    segment.ending = EndingAt(table.rows[last], markers);
  }
  return segments;
}

}  // namespace farstep::internal
