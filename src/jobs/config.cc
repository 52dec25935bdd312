#include "jobs/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/files.h"
#include "jobs/commands.h"
#include "jobs/spelling.h"
#include "jobs/toml_values.h"

namespace farstep::internal {
namespace {

std::optional<Option> FindOption(Command command, const std::string& name) {
  for (Option& option : OptionsOf(command)) {
    if (option.name == name) return std::move(option);
  }
  return {};
}

void ReadKey(const std::string& path, const std::string& name, const toml::node& node,
             Command command, Arguments& arguments) {
  try {
    const auto option = FindOption(command, name);
    Values values;
    if (option && option->form == Option::Form::kList && node.is_string()) {
      values = SplitList(ScalarText(node));
    } else {
      Flatten(node, values);
    }
    static_cast<void>(ParseOptions(command, {{name, values}}));
    arguments[name] = values;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(
        fmt::format("\"{}\", line {}: {}", path, node.source().begin.line, error.what()));
  }
}

}  // namespace

Arguments ReadConfig(const std::string& path, Command command) {
  const toml::table file = ParseToml(ReadFile(path), path);
  Arguments arguments;
  const toml::table* own_section = nullptr;
  for (const auto& [key, node] : file) {
    const std::string name = OptionName(std::string(key.str()));
    const auto section = std::ranges::find(kCommands, FlagName(name), &CommandEntry::name);
    if (section != kCommands.end() && node.is_table()) {
      if (section->command == command) own_section = node.as_table();
      continue;
    }
    const bool known = std::ranges::any_of(kCommands, [&](const CommandEntry& other) {
      return FindOption(other.command, name).has_value();
    });
    if (!known || FindOption(command, name)) ReadKey(path, name, node, command, arguments);
  }
  if (own_section == nullptr) return arguments;
  for (const auto& [key, node] : *own_section) {
    ReadKey(path, OptionName(std::string(key.str())), node, command, arguments);
  }
  return arguments;
}

}  // namespace farstep::internal
