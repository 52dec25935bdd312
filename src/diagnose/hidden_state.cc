#include "diagnose/hidden_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/checks.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostRows = 4000;
constexpr double kLeastGain = 1.15;
// A channel is driven by something hidden if the logged state misses this share of the variance of
// its change, and history recovers this share of that.
constexpr double kMissedShare = 0.3;
constexpr double kRecoveredShare = 0.6;

}  // namespace

std::optional<Surrogate> CheckHiddenState(const Sample& sample, const Surrogate& plain,
                                          NoiseSplit& noise, Findings& findings) {
  const Gauge& gauge = plain.gauge();
  const Surrogate informed = Surrogate::Fit(gauge, sample, /*with_history=*/true);
  const std::size_t past = informed.terms().past();
  if (past == 0) return {};
  const std::size_t extra =
      informed.terms().size() - std::min(plain.terms().size(), informed.terms().size());
  const double chance = ChanceGain(extra, sample.rows());

  const std::vector<Window> windows = sample.Windows(past, 1, kMostRows);
  const Dense residuals = informed.Residuals(windows, past);
  const Dense changes = gauge.Change(StatesAt(gauge.schema(), windows, past + 1),
                                     StatesAt(gauge.schema(), windows, past));
  std::vector<double> left;
  std::vector<std::string> driven;
  for (std::size_t k = 0; k < gauge.channels(); ++k) {
    left.push_back(MeanProduct(residuals.Column(k), residuals.Column(k)));
    if (noise.unforeseen[k] > kMissedShare * MeanProduct(changes.Column(k), changes.Column(k)) &&
        left[k] * chance < (1 - kRecoveredShare) * noise.unforeseen[k]) {
      driven.push_back(gauge.ChannelName(k));
    }
  }
  const double without = Remainder(plain.error(), StartError(sample, plain, noise.sensor));
  const double with = informed.error() * chance;
  const double error = Remainder(without, with);
  const bool helps = without > kLeastGain * with && error >= kNegligibleError;
  if (!helps && driven.empty()) return {};

  std::string evidence;
  if (helps) {
    evidence = fmt::format(
        "With a history of {}, the error falls from {} to {} of the spread, more than filtering "
        "the "
        "sensor noise would give.",
        past, Percent(plain.error()), Percent(informed.error()));
  }
  if (!driven.empty()) {
    evidence += fmt::format(
        "{}Past rows foretell most of the one-step change in {} that the current row misses.",
        helps ? " " : "", ListNames(driven));
  }
  findings.push_back(
      {.cause = Cause::kHiddenState,
       .alarm = (helps && AddsMuch(error, with)) || 2 * driven.size() >= gauge.channels(),
       .error = helps ? std::optional(error) : std::nullopt,
       .title = "Part of the state is not logged",
       .evidence = evidence,
       .remedy = "Log what is missing, such as a velocity or an actuator's state, or let fit use "
                 "--history so that it can infer it.",
       .subjects = driven});
  for (std::size_t k = 0; k < left.size(); ++k) {
    noise.sensor[k] = std::min(noise.sensor[k], left[k]);
    noise.process[k] = std::min(noise.process[k], left[k] - noise.sensor[k]);
  }
  return informed.error() < plain.error() ? informed : plain;
}

}  // namespace farstep::internal
