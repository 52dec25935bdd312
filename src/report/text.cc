#include "report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace farstep::internal {
namespace {

std::size_t Width(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string Figure(double value) {
  if (std::isnan(value)) return "-";
  if (std::isinf(value)) return "diverged";
  const bool whole = std::abs(value) >= 100 && std::abs(value) < 1e6;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string Count(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Steps(std::size_t steps, std::optional<double> step_seconds) {
  if (!step_seconds) return Count(steps, "step");
  return fmt::format("{} ({} s)", Count(steps, "step"), Figure(steps * *step_seconds));
}

std::string Duration(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  return fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

std::string ShortList(const std::vector<std::string>& items) {
  const std::size_t shown = std::min<std::size_t>(items.size(), 6);
  std::string list = fmt::format("{}", fmt::join(items.begin(), items.begin() + shown, ", "));
  if (shown < items.size()) list += fmt::format(" and {} more", items.size() - shown);
  return list;
}

std::string Printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char byte) { return (byte < 0x20 && byte != '\n') || byte == 0x7f; }, '?');
  return safe;
}

std::string Align(const TextTable& table) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - Width(row[i]), ' ');
      text += i == 0 ? "  " + row[i] + padding : "   " + padding + row[i];
    }
    text += '\n';
  }
  return text;
}

void AddMissing(const std::vector<std::string>& items, std::vector<std::string>& all) {
  for (const std::string& item : items) {
    if (std::ranges::find(all, item) == all.end()) all.push_back(item);
  }
}

std::string NoteLines(const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += "Note: " + note + '\n';
  return text;
}

}  // namespace farstep::internal
