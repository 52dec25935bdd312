// Numbers, lists and tables for people to read.
#ifndef FARSTEP_REPORT_TEXT_H_
#define FARSTEP_REPORT_TEXT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace farstep::internal {

// Three digits; "diverged" for infinity and "-" for NaN.
std::string Figure(double value);
// "1 log", "8 logs".
std::string Count(std::size_t count, std::string_view noun);
// "37 steps (0.37 s)".
std::string Steps(std::size_t steps, std::optional<double> step_seconds);
// "12 s", "3 min 05 s".
std::string Duration(double seconds);
// "a, b, c and 4 more".
std::string ShortList(const std::vector<std::string>& items);
// Control characters, which could rewrite a terminal, become question marks. Newlines stay.
std::string Printable(std::string_view text);

using TextTable = std::vector<std::vector<std::string>>;  // The first row is the header.
// Indented lines, with the first column to the left and the others to the right.
std::string Align(const TextTable& table);

// Adds those of `items` that `all` lacks.
void AddMissing(const std::vector<std::string>& items, std::vector<std::string>& all);
std::string NoteLines(const std::vector<std::string>& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_TEXT_H_
