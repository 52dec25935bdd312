#include "io/read_log.h"

#include <algorithm>
#include <cmath>

#include "io/clock.h"
#include "io/names.h"
#include "io/obvious.h"
#include "io/selection.h"

namespace farstep::internal {
namespace {

using Names = std::vector<std::string>;

// The column that the user named, else the schema's, else an obvious one.
std::optional<std::size_t> FindSpecial(const Header& header, std::string_view role,
                                       const std::string& given, const std::string& usual,
                                       const std::string& obvious, bool matching, Notes& notes) {
  if (given == "none") return std::nullopt;
  if (!given.empty()) {
    const std::optional<std::size_t> column = FindColumn(header, given);
    if (!column) RefuseMissing(header, given);
    return column;
  }
  for (const std::string& name : {usual, obvious}) {
    if (const auto column = name.empty() ? std::nullopt : FindColumn(header, name)) {
      if (matching && name == usual) return column;
      notes.Add(fmt::format("{0} was taken as the {1} column; --{1} names another, or none.",
                            Quoted(name), role));
      return column;
    }
  }
  return std::nullopt;
}

// Adds the columns that mark episodes to the request.
Markers RequestMarkers(const Header& header, const Reading& reading, Request& request) {
  const auto add = [&](const std::string& name, bool may_be_unread) -> std::optional<std::size_t> {
    const std::optional<std::size_t> column =
        name.empty() ? std::nullopt : FindColumn(header, name);
    if (!column) return std::nullopt;
    request.numbers.push_back({.column = *column, .may_be_unread = may_be_unread});
    return request.numbers.size() - 1;
  };
  // A flag that the user selects as the state or an action is a signal like any other.
  Names free = header.columns;
  std::erase_if(free, [&](const std::string& name) {
    return Contains(reading.schema->state, name) || Contains(reading.schema->action, name);
  });
  const FlagNames flags = ObviousFlags(free);
  Markers markers{
      .terminated = add(flags.terminated, true),
      .timed_out = add(flags.timed_out, true),
      .done = add(flags.done, true),
      .first = add(flags.first, true),
      .states = reading.schema->state.size(),
      .split = !request.episode && header.episode.empty() && reading.options->episode != "none"};
  const auto has_next = [&](const std::string& name) {
    return Contains(header.columns, "next_" + name);
  };
  if (!reading.known_rows && std::ranges::all_of(reading.schema->state, has_next) &&
      !Contains(SignalNames(*reading.schema), "next_" + reading.schema->state[0])) {
    markers.next_state = request.numbers.size();
    for (const std::string& name : reading.schema->state) add("next_" + name, false);
  }
  return markers;
}

// Passing over an array that marks episodes or time would join rows that do not belong together.
void ReportUnreadable(const Header& header, const LoadOptions& options, Notes& notes) {
  Names names;
  for (const Unreadable& array : header.unreadable) {
    const Names alone = {array.name};
    const bool marks = !ObviousEpisode(alone, {}).empty() || ObviousFlags(alone) != FlagNames{};
    if (marks && options.episode.empty() && header.episode.empty()) {
      Refuse("\"{}\": {}. To read the file without it, give --episode none.", header.file,
             array.Clause());
    }
    if (!ObviousTime(alone, {}).empty() && options.time.empty()) {
      Refuse("\"{}\": {}. To read the file without it, give --time none.", header.file,
             array.Clause());
    }
    names.push_back(array.name);
  }
  if (!names.empty())
    notes.Add(
        fmt::format("These arrays could not be read, and were passed over: {}.", Listed(names, 8)));
}

Request RequestFor(const Topic& topic, const Reading& reading, Notes& notes) {
  const Schema& schema = *reading.schema;
  const Header& header = topic.source->header();
  const Names taken = SignalNames(schema);
  Request request{
      .time = FindSpecial(header, "time", SplitTimeOption(reading.options->time).column,
                          schema.time, ObviousTime(header.columns, taken), reading.matching, notes),
      .episode = FindSpecial(header, "episode", reading.options->episode, schema.episode,
                             ObviousEpisode(header.columns, taken), reading.matching, notes),
      .threads = reading.options->threads};
  for (std::size_t i = 0; i < topic.signals.size(); ++i) {
    const bool is_state = topic.signals[i] < schema.state.size();
    const bool is_output = topic.signals[i] >= schema.state.size() + schema.action.size();
    request.numbers.push_back({.column = topic.columns[i],
                               .is_state = is_state,
                               .may_be_unread = reading.known_rows && (is_state || is_output)});
  }
  return request;
}

void RefuseBlankColumns(const Table& table, const Header& header, const Request& request) {
  const std::vector<Wanted> wanted = request.NumbersAndTime();
  if (table.rows.size() == 0) Refuse("\"{}\" has no rows. Leave it out.", table.file);
  for (std::size_t slot = 0; slot < wanted.size() && table.rows.size() > 1; ++slot) {
    std::size_t row = 0;
    while (row < table.rows.size() && !std::isfinite(table.Cell(row, slot))) ++row;
    if (row == table.rows.size() && !wanted[slot].may_be_unread) {
      Refuse("{}: column {} is blank throughout. Select other columns, or leave the file out.",
             table.Place(0, row - 1), Quoted(header.columns[wanted[slot].column]));
    }
  }
}

double FirstTime(const Table& table) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (std::isfinite(table.Time(row))) return table.Time(row);
  }
  return 0;
}

}  // namespace

ReadLog ReadTopics(const Log& log, const Reading& reading, Notes& notes) {
  ReadLog read;
  std::string first_time_name;
  double first_unit = 1;
  double origin = 0;
  for (const Topic& topic : log) {
    const Header& header = topic.source->header();
    ReportUnreadable(header, *reading.options, notes);
    Request request = RequestFor(topic, reading, notes);
    if (log.size() > 1 && !request.time) {
      Refuse(
          "No file has all the selected columns, and \"{}\" has no time column on which to join it "
          "to "
          "others. Give --time, or check the columns' names.",
          header.file);
    }
    const Markers markers =
        log.size() == 1 ? RequestMarkers(header, reading, request) : Markers{.split = false};
    read.next_state = markers.next_state;
    Part& part = read.parts.emplace_back(
        Part{.table = topic.source->Read(request, notes), .signals = topic.signals});
    RefuseBlankColumns(part.table, header, request);
    part.segments = FindSegments(part.table, markers, notes);
    if (!request.time) continue;

    const std::string& name = header.columns[*request.time];
    std::optional<double> unit = SplitTimeOption(reading.options->time).unit;
    if (!unit && read.parts.size() > 1 && name == first_time_name) unit = first_unit;
    if (!unit) {
      unit =
          FindTimeUnit(part.table, part.segments, name,
                       reading.schema->step ? reading.schema->step : reading.options->step, notes);
    }
    if (read.parts.size() == 1) {
      first_time_name = name;
      first_unit = *unit;
      origin = FirstTime(part.table);
    }
    ConvertToSeconds(part.table, *unit, origin * (first_unit / *unit));
  }
  return read;
}

}  // namespace farstep::internal
