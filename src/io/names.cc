#include "io/names.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

namespace farstep::internal {
namespace {

bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool IsLower(char c) { return c >= 'a' && c <= 'z'; }

std::string_view TakeNumber(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::string WithLiteralBrackets(const std::string& glob) {
  std::string escaped;
  for (const char c : glob) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

template <class Test>
std::vector<std::string> Passing(const std::vector<std::string>& columns, const Test& test) {
  std::vector<std::string> names;
  std::ranges::copy_if(columns, std::back_inserter(names), test);
  return names;
}

}  // namespace

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = IsUpper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view Trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

bool Contains(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool IsOneOf(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view first = words.substr(0, words.find(' '));
    if (first == word) return true;
    words.remove_prefix(std::min(first.size() + 1, words.size()));
  }
  return false;
}

std::vector<std::string> Words(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  const auto in_word = [](char c) {
    return IsUpper(c) || IsLower(c) || IsDigit(c) || (c & 0x80) != 0;
  };
  for (const char c : name) {
    if (in_word(c)) {
      if (!in_word(before) || (IsLower(before) && IsUpper(c))) words.emplace_back();
      words.back() += Lowercase({&c, 1});
    }
    before = c;
  }
  return words;
}

bool NaturalLess(std::string_view a, std::string_view b) {
  const bool tie_break = a < b;
  while (!a.empty() && !b.empty()) {
    if (IsDigit(a[0]) && IsDigit(b[0])) {
      const std::string_view x = TakeNumber(a);
      const std::string_view y = TakeNumber(b);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
    } else if (a[0] != b[0]) {
      return a.substr(0, 1) < b.substr(0, 1);
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? tie_break : a.empty();
}

std::string ElementName(std::string_view array, std::size_t index) {
  return fmt::format("{}[{}]", array, index);
}

std::string_view ArrayOf(std::string_view column) {
  const std::size_t open = column.rfind('[');
  if (open == std::string_view::npos || !column.ends_with(']')) return column;
  const std::string_view index = column.substr(open + 1, column.size() - open - 2);
  return !index.empty() && std::ranges::all_of(index, IsDigit) ? column.substr(0, open) : column;
}

std::vector<std::size_t> FindName(const std::vector<std::string>& columns, std::string_view name) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == name) found.push_back(i);
  }
  if (!found.empty()) return found;
  const std::string lower = Lowercase(name);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].size() == name.size() && Lowercase(columns[i]) == lower) found.push_back(i);
  }
  return found;
}

Match MatchSelector(const std::vector<std::string>& columns, const std::string& selector) {
  if (Contains(columns, selector)) return {.names = {selector}};
  Match match{.names = Passing(columns, [&](const std::string& column) {
                return ArrayOf(column) == selector || column.starts_with(selector + '/');
              })};
  if (!match.names.empty()) return match;
  if (!FindName(columns, selector).empty()) return {.names = {selector}};
  match.by_glob = true;
  for (const int flags : {0, FNM_CASEFOLD}) {
    for (const std::string& glob : {WithLiteralBrackets(selector), selector}) {
      match.names = Passing(columns, [&](const std::string& column) {
        return fnmatch(glob.c_str(), column.c_str(), flags) == 0;
      });
      if (!match.names.empty()) return match;
    }
  }
  return match;
}

}  // namespace farstep::internal
