#include "io/topics.h"

#include <algorithm>
#include <map>
#include <set>

#include "io/selection.h"

namespace farstep::internal {
namespace {

using Names = std::vector<std::string>;

std::ptrdiff_t Likeness(const std::string& a, const std::string& b) {
  const std::ptrdiff_t start = std::ranges::mismatch(a, b).in1 - a.begin();
  const std::ptrdiff_t end =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return start + end;
}

void AddSignal(Log& log, const Source* source, std::size_t signal, const Names& names) {
  const std::optional<std::size_t> column = FindColumn(source->header(), names[signal]);
  if (!column) RefuseMissing(source->header(), names[signal]);
  auto topic = std::ranges::find(log, source, &Topic::source);
  if (topic == log.end()) topic = log.insert(topic, {.source = source});
  if (const auto twin = std::ranges::find(topic->columns, *column); twin != topic->columns.end()) {
    Refuse("\"{}\" has one column for both {} and {}. Give each its own, in the right letter case.",
           source->header().file, Quoted(names[topic->signals[twin - topic->columns.begin()]]),
           Quoted(names[signal]));
  }
  topic->signals.push_back(signal);
  topic->columns.push_back(*column);
}

[[noreturn]] void RefuseUnpaired(const Source* source, const std::string& name,
                                 std::string_view fault) {
  Refuse(
      "\"{}\" has column {}, but {}. Give each log one file for each topic, or write the column "
      "as TOPIC:COLUMN, where TOPIC is the end of its file's name.",
      source->header().file, Quoted(name), fault);
}

std::vector<const Source*> Holders(const Sources& sources, const std::string& name) {
  std::vector<const Source*> holders;
  for (const auto& source : sources) {
    if (FindColumn(source->header(), name)) holders.push_back(source.get());
  }
  if (holders.empty()) RefuseMissing(sources[0]->header(), name);
  return holders;
}

std::vector<Log> JoinTopics(const Sources& sources, const Names& names) {
  std::vector<Log> logs;
  for (const Source* anchor : Holders(sources, names[0]))
    AddSignal(logs.emplace_back(), anchor, 0, names);
  for (std::size_t signal = 1; signal < names.size(); ++signal) {
    const std::vector<const Source*> holders = Holders(sources, names[signal]);
    std::set<const Source*> used;
    for (Log& log : logs) {
      const Source* anchor = log[0].source;
      const Source* nearest = std::ranges::max(holders, {}, [&](const Source* holder) {
        return Likeness(anchor->header().file, holder->header().file);
      });
      if (!used.insert(nearest).second) {
        RefuseUnpaired(
            nearest, names[signal],
            fmt::format("would be joined to several files that have {}", Quoted(names[0])));
      }
      AddSignal(log, nearest, signal, names);
    }
    for (const Source* holder : holders) {
      if (!used.contains(holder))
        RefuseUnpaired(holder, names[signal], "so has another file of the same log");
    }
  }
  return logs;
}

// Topics may be passed over, but not a whole file.
void RefuseUnused(const Sources& sources, const std::vector<Log>& logs, const std::string& name) {
  const auto file_of = [](const Source& source) {
    return source.header().topic_of.empty() ? source.header().file : source.header().topic_of;
  };
  std::set<std::string> used;
  for (const Log& log : logs) {
    for (const Topic& topic : log) used.insert(file_of(*topic.source));
  }
  for (const auto& source : sources) {
    if (used.contains(file_of(*source))) continue;
    Refuse("\"{}\" has no column that matches {}. Leave this file out.", file_of(*source),
           Quoted(name));
  }
}

}  // namespace

std::vector<Log> GroupTopics(const Sources& sources, const Names& names) {
  const auto has_all = [&](const std::unique_ptr<Source>& source) {
    return std::ranges::all_of(names, [&](const std::string& name) {
      return FindColumn(source->header(), name).has_value();
    });
  };
  if (std::ranges::any_of(sources,
                          [](auto& source) { return !source->header().topic_of.empty(); })) {
    std::vector<Log> logs = JoinTopics(sources, names);
    RefuseUnused(sources, logs, names[0]);
    return logs;
  }
  if (std::ranges::none_of(sources, has_all)) return JoinTopics(sources, names);
  std::vector<Log> logs;
  for (const auto& source : sources) {
    Log& log = logs.emplace_back();
    for (std::size_t signal = 0; signal < names.size(); ++signal)
      AddSignal(log, source.get(), signal, names);
  }
  return logs;
}

}  // namespace farstep::internal
