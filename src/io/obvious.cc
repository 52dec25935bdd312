#include "io/obvious.h"

#include <algorithm>

#include "io/clock.h"
#include "io/names.h"

namespace farstep::internal {
namespace {

using Names = std::vector<std::string>;

// The name's words run together, without a unit of time at the end.
std::string Compact(const std::string& name) {
  Names words = Words(name);
  if (words.size() > 1 && TimeUnitNamed(words.back())) words.pop_back();
  std::string compact;
  for (const std::string& word : words) compact += word;
  return compact;
}

std::string FirstNamed(const Names& columns, std::initializer_list<std::string_view> tiers,
                       const Names& taken = {}) {
  for (const std::string_view tier : tiers) {
    for (const std::string& column : columns) {
      // A capital T is as often a temperature.
      if (column != "T" && IsOneOf(Compact(column), tier) && !Contains(taken, column))
        return column;
    }
  }
  return {};
}

// The columns "x", "x1", "x_2" and "x[3]" of the stem "x"; a long stem may have any suffix.
Names Family(const Names& columns, std::string_view stem) {
  Names family;
  for (const std::string& column : columns) {
    const std::string lower = Lowercase(column);
    if (!lower.starts_with(stem)) continue;
    const std::string_view rest = std::string_view(lower).substr(stem.size());
    const bool indexed = std::ranges::all_of(Trimmed(rest, "_.[] "), IsDigit);
    // Isaac Lab repeats the last action among its observations.
    if (indexed || (stem.size() > 2 && Trimmed(rest.substr(0, 1), "_./").empty() &&
                    ArrayOf(rest) != "/actions")) {
      family.push_back(column);
    }
  }
  return family;
}

Names FirstFamily(const Names& columns, std::initializer_list<std::string_view> stems) {
  for (const std::string_view stem : stems) {
    if (Names family = Family(columns, stem); !family.empty()) return family;
  }
  return {};
}

[[noreturn]] void RefuseUnnamed(const Header& header, const Names& signals) {
  Names arrays;
  for (const std::string& column : signals) {
    if (arrays.empty() || arrays.back() != ArrayOf(column)) arrays.emplace_back(ArrayOf(column));
  }
  std::string flags = "--state '";
  const std::size_t states = std::clamp<std::size_t>(arrays.size(), 2, 13) - 1;
  for (std::size_t i = 0; i < std::min(states, arrays.size()); ++i)
    flags += (i > 0 ? "," : "") + arrays[i];
  flags += arrays.size() > 1 ? "' --action '" + arrays.back() + "'" : "'";
  std::string unreadable;
  for (const Unreadable& array : header.unreadable)
    unreadable += " Not read: " + array.Clause() + ".";
  Refuse(
      "\"{}\" does not say which columns are the state and the action. Its columns are: {}.{} Name "
      "them, for example: {}",
      header.file, Listed(header.columns), unreadable, flags);
}

}  // namespace

std::string ObviousTime(const Names& columns, const Names& taken) {
  return FirstNamed(
      columns,
      {"time times t tout",
       "timestamp timestamps stamp datetime elapsed elapsedtime simtime seconds millis micros"},
      taken);
}

std::string ObviousEpisode(const Names& columns, const Names& taken) {
  return FirstNamed(columns,
                    {"episode episodeid episodeindex episodeidx",
                     "trajectory trajectoryid traj trajid trial trialid run runid rollout"},
                    taken);
}

FlagNames ObviousFlags(const Names& columns) {
  return {
      .terminated = FirstNamed(columns, {"terminal terminals terminated terminations isterminal"}),
      .timed_out = FirstNamed(columns, {"timeout timeouts truncated truncations"}),
      .done = FirstNamed(columns, {"done dones islast"}),
      .first = FirstNamed(columns, {"episodestart episodestarts isfirst"})};
}

LoadOptions WithObviousRoles(const Header& header, LoadOptions options, Notes& notes) {
  const FlagNames flags = ObviousFlags(header.columns);
  Names given = {ObviousTime(header.columns, {}),
                 ObviousEpisode(header.columns, {}),
                 options.time,
                 options.episode,
                 flags.terminated,
                 flags.timed_out,
                 flags.done,
                 flags.first};
  for (const Names* selectors : {&options.action, &options.disturbance, &options.output}) {
    for (const std::string& selector : *selectors) {
      std::ranges::copy(MatchSelector(header.columns, selector).names, std::back_inserter(given));
    }
  }
  Names signals = header.columns;
  std::erase_if(signals, [&](const std::string& column) { return Contains(given, column); });

  options.state = FirstFamily(
      signals, {"observation.state", "observations", "observation", "obs", "states", "state"});
  Names action = FirstFamily(signals, {"actions", "action", "act"});
  const bool plain = !options.state.empty() && !(action.empty() && options.action.empty());
  if (options.state.empty()) options.state = FirstFamily(signals, {"x", "s", "y"});
  if (action.empty())
    action = FirstFamily(signals, {"u", "a", "controls", "control", "inputs", "input"});
  Names output;
  if (std::string reward = FirstNamed(signals, {"reward rewards nextreward"}); !reward.empty())
    output = {reward};
  // Short names count only if they explain every column: the x of "x, y, u" is not the state.
  if (options.state.empty() ||
      (!plain && options.state.size() + action.size() + output.size() != signals.size())) {
    RefuseUnnamed(header, signals);
  }
  if (options.action.empty()) options.action = action;
  if (options.output.empty()) options.output = output;
  notes.Add(
      fmt::format("Chosen by name: state {}; action {}; output {}. Give --state, --action and "
                  "--output to choose others.",
                  Listed(options.state), Listed(options.action), Listed(options.output)));
  return options;
}

}  // namespace farstep::internal
