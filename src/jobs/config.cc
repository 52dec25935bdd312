#include "jobs/config.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <stdexcept>

#include "base/files.h"
#include "jobs/commands.h"
#include "jobs/spelling.h"

namespace farstep::internal {
namespace {

std::optional<Option> FindOption(Command command, const std::string& name) {
  for (Option& option : OptionsOf(command)) {
    if (option.name == name) return std::move(option);
  }
  return {};
}

std::string ScalarText(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* truth = node.as_boolean()) return fmt::format("{}", truth->get());
  throw std::invalid_argument("Give text, a number, true or false.");
}

void Flatten(const toml::node& node, Values& values) {
  if (const auto* array = node.as_array()) {
    for (const toml::node& item : *array) Flatten(item, values);
  } else if (const auto* table = node.as_table()) {
    for (const auto& [key, item] : *table) {
      values.push_back(fmt::format("{}={}", key.str(), ScalarText(item)));
    }
  } else {
    values.push_back(ScalarText(node));
  }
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

toml::table ParseToml(const std::string& path) {
  try {
    return toml::parse(ReadFile(path));
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(fmt::format("\"{}\", line {} is not valid TOML: {}.", path,
                                            error.source().begin.line, error.description()));
  }
}

}  // namespace

Arguments ReadConfig(const std::string& path, Command command) {
  const toml::table file = ParseToml(path);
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
