#include "jobs/study/settings.h"

#include <array>

#include "jobs/spelling.h"
#include "report/text.h"

namespace farstep::internal {
namespace {

// They are the study's to decide, or would make a result depend on more than its settings.
constexpr auto kNotSettings = std::to_array<std::string_view>(
    {"out", "json", "quiet", "threads", "init", "time_limit", "policy", "explore"});

std::string Head(const std::string& key) { return key.substr(0, key.find('.')); }

}  // namespace

Values SettingNames(std::initializer_list<Command> commands, const Values& own) {
  Values names;
  for (const Command command : commands) {
    for (const Option& option : OptionsOf(command)) {
      if (!Contains(kNotSettings, option.name)) AddMissing({option.name}, names);
    }
  }
  AddMissing(own, names);
  return names;
}

Settings Only(const Settings& settings, const Values& names) {
  Settings kept = settings;
  std::erase_if(kept, [&](const auto& setting) { return !Contains(names, Head(setting.first)); });
  return kept;
}

Options ParseSettings(Command command, const Settings& settings, const Extensions& extensions) {
  const std::vector<Option> table = OptionsOf(command);
  Arguments arguments;
  for (const auto& [key, values] : settings) {
    const auto option = std::ranges::find(table, Head(key), &Option::name);
    if (option == table.end()) continue;
    Values& given = arguments[option->name];
    if (key != option->name) {
      given.push_back(
          fmt::format("{}={}", key.substr(option->name.size() + 1), fmt::join(values, ",")));
    } else {
      const bool list = option->form == Option::Form::kList && values.size() == 1;
      given = list ? SplitList(values.front()) : values;
    }
  }
  return ParseOptions(command, arguments, extensions);
}

std::string SettingsText(const Settings& settings) {
  std::string text;
  for (const auto& [key, values] : settings) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, fmt::join(values, ","));
  }
  return text;
}

std::string Suggestion(std::string_view name, const Values& names) {
  std::vector<Option> options;
  for (const std::string& known : names) options.emplace_back().name = known;
  const std::string guess = NearestName(name, options);
  return guess.empty() ? "" : " Did you mean " + guess + "?";
}

void Cap(Settings& settings, const std::string& name, int most) {
  int value = most;
  ReadSetting(settings, name, value);
  settings[name] = {std::to_string(std::min(value, most))};
}

}  // namespace farstep::internal
