#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>

#include "farstep/cli.h"
#include "jobs/commands.h"
#include "jobs/config.h"
#include "jobs/help.h"
#include "jobs/spelling.h"

namespace farstep::internal {
namespace {

void Declare(const Option& option, CLI::App& app) {
  const std::string flag = FlagName(option.name);
  if (option.form == Option::Form::kSwitch) {
    app.add_flag(fmt::format("--{0}{{true}},--no-{0}{{false}}", flag));
    return;
  }
  const bool paths = option.form == Option::Form::kPaths;
  app.add_option("--" + flag)
      ->expected(1, paths ? -1 : 1)
      ->allow_extra_args(paths)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

Values Collect(const Option& option, const Values& given) {
  if (option.form == Option::Form::kPaths) return given;
  if (option.form != Option::Form::kList) return {given.back()};
  Values values;
  for (const std::string& list : given) {
    std::ranges::move(SplitList(list), std::back_inserter(values));
  }
  return values;
}

[[noreturn]] void RejectWord(const std::string& word, const std::vector<Option>& options) {
  const std::string flag = word.substr(0, word.find('='));
  const std::string name = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
  const std::string guess = NearestName(OptionName(name), options);
  throw CLI::ValidationError(fmt::format("There is no option {}{}", flag,
                                         guess.empty() ? "" : "; try --" + FlagName(guess)));
}

bool Shows(const CommandEntry& entry, std::string_view part) {
  return std::string_view(entry.usage).find(part) != std::string_view::npos;
}

// Sorts the words that follow no flag into models, a name and data, as the usage line has them.
void PlaceOperands(const CommandEntry& entry, Values operands, Invocation& call) {
  const std::string first(entry.usage, std::strcspn(entry.usage, " ."));
  if (operands.empty() && (first == "MODEL" || first == "SYSTEM")) throw CLI::RequiredError(first);
  if (operands.empty()) return;
  if (Shows(entry, "MODEL")) {
    const auto end = Shows(entry, "MODEL...") ? operands.end() : operands.begin() + 1;
    call.models.assign(operands.begin(), end);
    operands.erase(operands.begin(), end);
  } else if (first == "SYSTEM" || first == "[STUDY]") {
    call.name = operands.front();
    operands.erase(operands.begin());
  }
  if (operands.empty()) return;
  if (!Shows(entry, "DATA")) throw CLI::ExtrasError(operands);
  std::ranges::move(operands, std::back_inserter(call.arguments["data"]));
}

Invocation ParseWords(const CommandEntry& entry, const Values& words,
                      const Extensions& extensions) {
  const Command command = entry.command;
  const std::vector<Option> options = OptionsOf(command);
  CLI::App app;
  app.allow_extras();
  Invocation call{.extensions = extensions};
  app.add_option("--config", call.config);
  const CLI::Option* operands = app.add_option("operands")->expected(0, -1)->allow_extra_args();
  for (const Option& option : options) Declare(option, app);
  app.parse(Values(words.rbegin(), words.rend()));
  for (const std::string& word : app.remaining()) {
    if (word != "--") RejectWord(word, options);
  }

  for (const Option& option : options) {
    const Values& given = app.get_option("--" + FlagName(option.name))->results();
    if (!given.empty()) call.arguments[option.name] = Collect(option, given);
  }
  PlaceOperands(entry, operands->results(), call);
  if (!call.config.empty()) call.arguments.merge(ReadConfig(call.config, command));
  if (Shows(entry, "DATA") && !Shows(entry, "[DATA") && call.arguments["data"].empty()) {
    throw CLI::RequiredError(Shows(entry, "--data") ? "--data" : "DATA");
  }
  if (Shows(entry, "--out DIR") && ParseOptions(command, call).out.empty()) {
    throw CLI::RequiredError("--out DIR");
  }
  return call;
}

Status RunCommand(const CommandEntry& entry, const Values& words, const Extensions& extensions,
                  Console& console) {
  try {
    return entry.run(ParseWords(entry, words, extensions), console);
  } catch (const CLI::CallForHelp&) {
    console.Result(CommandHelp(entry));
    return Status::kDone;
  } catch (const CLI::ParseError& error) {
    console.Say(fmt::format("farstep: {}.\n{}\nSee farstep {} --help.", error.what(), Usage(entry),
                            entry.name));
    return Status::kMisused;
  }
}

Status Dispatch(const Values& words, const Extensions& extensions, Console& console) {
  if (words.empty()) {
    console.Show(ProgramHelp());
    return Status::kMisused;
  }
  const std::string& first = words.front();
  if (first == "help" && words.size() > 1)
    return Dispatch({words[1], "--help"}, extensions, console);
  if (first == "--help" || first == "-h" || first == "help") {
    console.Result(ProgramHelp());
    return Status::kDone;
  }
  if (first == "--version") {
    console.Result(fmt::format("farstep {}\n", Version()));
    return Status::kDone;
  }
  const auto* entry = std::ranges::find(kCommands, first, &CommandEntry::name);
  if (entry == kCommands.end()) {
    console.Say(fmt::format("farstep: There is no command \"{}\". See farstep --help.", first));
    return Status::kMisused;
  }
  return RunCommand(*entry, {words.begin() + 1, words.end()}, extensions, console);
}

Status Run(const Values& words, const Extensions& extensions, Console& console) {
  try {
    return Dispatch(words, extensions, console);
  } catch (const std::bad_alloc&) {
    console.Say("farstep: Out of memory. Use less data, a smaller model or a shorter horizon.");
  } catch (const std::invalid_argument& error) {
    console.Say(fmt::format("farstep: {}", error.what()));
    return Status::kMisused;
  } catch (const std::exception& error) {
    console.Say(fmt::format("farstep: {}", error.what()));
  }
  return Status::kFailed;
}

}  // namespace
}  // namespace farstep::internal

namespace farstep {

std::string_view Version() { return FARSTEP_VERSION; }

int RunCommandLine(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
                   const Extensions& extensions) {
  internal::Console console(out, err);
  return static_cast<int>(internal::Run(words, extensions, console));
}

}  // namespace farstep
