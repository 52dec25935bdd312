#include "jobs/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace farstep::internal {
namespace {

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, replaced}));
    }
  }
  return row.back();
}

std::string Escape(std::string_view text, char special, std::string_view replacement) {
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == special ? replacement : std::string_view(&letter, 1);
  }
  return escaped;
}

std::string ShellWord(const std::string& word) {
  const bool plain = !word.empty() && word.front() != '=' &&
                     word.find_first_not_of(
                         "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                         "_-+./:,=@%") == std::string::npos;
  return plain ? word : fmt::format("'{}'", Escape(word, '\'', "'\\''"));
}

std::string Spell(const Option& option, const Values& values) {
  const std::string flag = FlagName(option.name);
  if (option.form == Option::Form::kSwitch) {
    return (values == Values{"true"} ? " --" : " --no-") + flag;
  }
  if (option.form == Option::Form::kPaths) {
    std::string words = option.name == "data" ? "" : " --" + flag;
    for (const std::string& path : values) {
      words += ' ' + ShellWord(path.starts_with('-') ? "./" + path : path);
    }
    return words;
  }
  std::string list;
  for (const std::string& value : values) {
    if (!list.empty()) list += ',';
    list += option.form == Option::Form::kList ? Escape(value, ',', "\\,") : value;
  }
  return " --" + flag + (list.starts_with('-') ? "=" : " ") + ShellWord(list);
}

}  // namespace

std::string FlagName(std::string name) {
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string OptionName(std::string flag) {
  std::ranges::replace(flag, '-', '_');
  return flag;
}

std::string NearestName(std::string_view name, const std::vector<Option>& options) {
  const auto distance = [&](const Option& option) { return EditDistance(name, option.name); };
  const auto nearest = std::ranges::min_element(options, {}, distance);
  return nearest != options.end() && distance(*nearest) <= 2 ? nearest->name : "";
}

std::string CommandLine(const char* name, Command which, const Arguments& arguments) {
  std::string command = std::string("farstep ") + name;
  for (const Option& option : OptionsOf(which)) {
    const auto given = arguments.find(option.name);
    if (given != arguments.end()) command += Spell(option, given->second);
  }
  return command;
}

std::string FitCommandLine(const Arguments& arguments) {
  return CommandLine("fit", Command::kFit, arguments);
}

}  // namespace farstep::internal
