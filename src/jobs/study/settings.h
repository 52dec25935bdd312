// A job's settings, and reading them through the one table of options.
#ifndef FARSTEP_JOBS_STUDY_SETTINGS_H_
#define FARSTEP_JOBS_STUDY_SETTINGS_H_

#include <initializer_list>
#include <string>
#include <string_view>

#include "farstep/options.h"
#include "jobs/values.h"

namespace farstep::internal {

// An entry of an option that is a map has a key of its own, such as "parameters.pole".
using Settings = Arguments;

// The options of `commands` that can shape a job's result, followed by `own`.
Values SettingNames(std::initializer_list<Command> commands, const Values& own);

// Those of the settings that have one of the names.
Settings Only(const Settings& settings, const Values& names);

// Parses those of the settings that are options of `command`.
Options ParseSettings(Command command, const Settings& settings, const Extensions& extensions = {});

// "a=1 b=2,3".
std::string SettingsText(const Settings& settings);

// " Did you mean NAME?", or nothing.
std::string Suggestion(std::string_view name, const Values& names);

// Sets `field` if the setting is given. It is for settings that no command has.
template <class T>
void ReadSetting(const Settings& settings, const std::string& name, T& field) {
  const auto found = settings.find(name);
  if (found == settings.end()) return;
  try {
    Assign(found->second, field);
  } catch (const std::invalid_argument& needed) {
    throw std::invalid_argument(
        fmt::format("{} is \"{}\". Give {}.", name, fmt::join(found->second, ","), needed.what()));
  }
}

// Lowers a whole number to `most`, or sets it if it is not given.
void Cap(Settings& settings, const std::string& name, int most);

template <class Range, class Item>
bool Contains(const Range& range, const Item& item) {
  return std::ranges::find(range, item) != range.end();
}

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_SETTINGS_H_
