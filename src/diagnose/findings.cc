#include "diagnose/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace farstep::internal {
namespace {

// Faults that spoil a model in ways that its error on these logs does not show rank as if they
// caused this much.
constexpr double kUnmeasuredError = 0.15;
// Such a part raises the whole by a sixth.
constexpr double kLargePart = 0.6;

}  // namespace

bool AddsMuch(double error, double rest) {
  return error >= kNegligibleError && error >= kLargePart * rest;
}

double Remainder(double whole, double part) {
  return std::sqrt(std::max(whole * whole - part * part, 0.0));
}

void Rank(Findings& findings) {
  // Noise is a large share of a state that the actions fail to move, so those come before it.
  double unmoved = kUnmeasuredError;
  for (const Finding& finding : findings) {
    if (finding.cause != Cause::kSensorNoise && finding.cause != Cause::kProcessNoise) continue;
    unmoved = std::max(unmoved, finding.error.value_or(0));
  }
  std::ranges::stable_sort(findings, std::greater(), [&](const Finding& finding) {
    const bool on_actions = finding.cause == Cause::kConstantAction ||
                            finding.cause == Cause::kCollinearActions ||
                            finding.cause == Cause::kFeedbackAction;
    const double unmeasured = on_actions ? unmoved : kUnmeasuredError;
    return std::pair(finding.alarm, finding.error.value_or(finding.alarm ? unmeasured : 0));
  });
}

std::string Percent(double share) {
  if (share < 1e-4) return "under 0.01%";
  return share < 0.1 ? fmt::format("{:.2g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

}  // namespace farstep::internal
