#include "jobs/help.h"

#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "jobs/spelling.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kIndent = 28;
constexpr std::size_t kWidth = 100;

std::string HelpRow(const std::string& term, const std::string& meaning) {
  std::string text;
  std::string line = "  " + term;
  if (line.size() >= kIndent) text = std::exchange(line, "") + '\n';
  std::istringstream words(meaning);
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > kWidth) text += std::exchange(line, "") + '\n';
    line = fmt::format("{:<{}} {}", line, kIndent, word);
  }
  return text + line + '\n';
}

}  // namespace

std::string Usage(const CommandEntry& entry) {
  return fmt::format("Usage: farstep {} {}{}[OPTIONS]", entry.name, entry.usage,
                     *entry.usage == '\0' ? "" : " ");
}

std::string CommandHelp(const CommandEntry& entry) {
  std::string text = fmt::format("{}.\n\n{}\n", entry.summary, Usage(entry));
  std::string group;
  for (const Option& option : OptionsOf(entry.command)) {
    if (std::exchange(group, option.group) != option.group) text += '\n' + group + ":\n";
    std::string term = fmt::format("--{} {}", FlagName(option.name), option.placeholder);
    if (option.name == "data" && entry.command != Command::kEvaluate) term = option.placeholder;
    if (option.name == "scaling") term = "--scaling, --no-scaling";
    text += HelpRow(term, option.help);
  }
  text += HelpRow("--config FILE", "Read options from a TOML file; flags override it");
  return text + fmt::format("\nExample:\n  farstep {} {}\n", entry.name, entry.example);
}

std::string ProgramHelp() {
  std::string text =
      "farstep learns dynamics models that stay accurate many steps ahead from a system's logs.\n\n"
      "Usage: farstep COMMAND [OPTIONS]\n\nCommands:\n";
  for (const CommandEntry& entry : kCommands) {
    text += fmt::format("  {:<14}{}\n", entry.name, entry.summary);
  }
  return text +
         "\nfarstep COMMAND --help lists the options; farstep --version gives the version.\n";
}

}  // namespace farstep::internal
