// Matching and ordering the names of columns and files.
#ifndef FARSTEP_IO_NAMES_H_
#define FARSTEP_IO_NAMES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace farstep::internal {

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
std::string Lowercase(std::string_view text);
std::string_view Trimmed(std::string_view text, std::string_view padding = " \t");
bool Contains(const std::vector<std::string>& names, std::string_view name);
// Whether `word` is one of the space-separated `words`.
bool IsOneOf(std::string_view word, std::string_view words);
// The lower-case runs of letters and digits: "Time (ms)" and "timeMs" give "time" and "ms".
std::vector<std::string> Words(std::string_view name);

// Digits compare as numbers, so that "run2" comes before "run10".
bool NaturalLess(std::string_view a, std::string_view b);

// "x" and 3 give "x[3]", and "x[3]" gives "x". Any other name is its own array.
std::string ElementName(std::string_view array, std::size_t index);
std::string_view ArrayOf(std::string_view column);

// The columns called `name`: in that letter case if there are any, and otherwise in any.
std::vector<std::size_t> FindName(const std::vector<std::string>& columns, std::string_view name);

struct Match {
  std::vector<std::string> names;
  bool by_glob = false;
};
// Reads `selector` as a column's name, then as an array's or a group's, and then as a glob.
Match MatchSelector(const std::vector<std::string>& columns, const std::string& selector);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_NAMES_H_
