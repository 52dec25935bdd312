#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "farstep/report.h"
#include "report/text.h"

namespace farstep {
namespace {

constexpr auto kShortestSilence = std::chrono::milliseconds(500);
constexpr auto kLongestSilence = std::chrono::seconds(30);
constexpr std::size_t kBarWidth = 20;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

std::string ProgressText::Update(const Progress& progress) {
  if (progress.stage.empty()) return {};
  const double fraction = progress.fraction > 0 ? std::min(progress.fraction, 1.0) : 0.0;
  std::string line = fmt::format("{:3.0f}%  ", std::floor(100 * fraction));
  if (const auto left = progress.seconds_left; left && std::isfinite(*left) && *left > 0) {
    line += internal::Duration(*left) + " left  ";
  }
  line += internal::Printable(progress.stage);

  if (columns_ == 0) {
    const auto now = std::chrono::steady_clock::now();
    const int tenths = static_cast<int>(10 * fraction);
    if (now - shown_at_ < (tenths > tenths_shown_ ? kShortestSilence : kLongestSilence)) return {};
    tenths_shown_ = tenths;
    shown_at_ = now;
    return line + '\n';
  }
  const std::string filled(static_cast<std::size_t>(fraction * kBarWidth), '#');
  line = fmt::format("[{:-<{}}] {}", filled, kBarWidth, line).substr(0, columns_ - 1);
  return std::exchange(shown_, line) == line ? "" : kEraseLine + line;
}

std::string ProgressText::Finish() { return std::exchange(shown_, "").empty() ? "" : kEraseLine; }

}  // namespace farstep
