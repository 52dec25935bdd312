#include "diagnose/shifts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "data/checks.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostRows = 4000;
constexpr std::size_t kLeastRows = 50;
constexpr std::size_t kMostLead = 5;
constexpr int kRounds = 3;
constexpr int kPartsOfRow = 10;
constexpr double kLeastShift = 0.15;
constexpr double kRoundingSquare = 1e-10;
// The next action of a tight controller reveals the disturbance, as a misplaced row would.
constexpr double kLeastFreedomForLead = 0.3;
constexpr double kLeastGain = 1.05;
constexpr double kAlarmingGainOfWholeRow = 1.1;
constexpr double kLeastGainOfHistory = 1.15;
constexpr double kPoorError = 0.2;

// The shift at which one action best explains the changes that the rest leaves, or 0 if that could
// be chance. Column k of `lagged` is the action at a shift of k - lead.
double BestShift(const Dense& lagged, const Dense& changes, std::size_t lead, bool may_lead) {
  const Dense gram = MeanProducts(lagged);
  const Dense cross = MeanProducts(lagged, changes);
  std::vector<double> totals(changes.columns());
  for (std::size_t c = 0; c < totals.size(); ++c) {
    totals[c] = MeanProduct(changes.Column(c), changes.Column(c));
  }
  // Twice the negative log-likelihood of a row, with the action interpolated at `part`.
  const auto misfit = [&](std::size_t part) {
    const std::size_t k = part / kPartsOfRow;
    const std::size_t next = std::min(k + 1, lagged.columns() - 1);
    const double b = static_cast<double>(part % kPartsOfRow) / kPartsOfRow;
    const double a = 1 - b;
    const double square = a * a * gram(k, k) + 2 * a * b * gram(k, next) + b * b * gram(next, next);
    double sum = 0;
    for (std::size_t c = 0; c < totals.size(); ++c) {
      const double explained =
          std::pow(a * cross(k, c) + b * cross(next, c), 2) / (square + kRoundingSquare);
      sum += std::log(std::max(totals[c] - explained, 0.0) + kRoundingSquare);
    }
    return sum;
  };
  const std::size_t none = lead * kPartsOfRow;
  std::size_t best = none;
  const double chance = 20 + 3 * static_cast<double>(totals.size());
  double least = misfit(none) - chance / static_cast<double>(lagged.rows());
  for (std::size_t part = may_lead ? 0 : none; part <= (lagged.columns() - 1) * kPartsOfRow;
       ++part) {
    if (const double value = misfit(part); value < least) {
      least = value;
      best = part;
    }
  }
  return (static_cast<double>(best) - static_cast<double>(none)) / kPartsOfRow;
}

// For each action of the schema.
std::vector<double> SearchShifts(const Sample& sample, const Surrogate& surrogate,
                                 const std::vector<ActionEffect>& effects) {
  const Gauge& gauge = surrogate.gauge();
  const Schema& schema = sample.schema();
  const std::size_t now = sample.reach().past;
  const std::size_t lead = std::min(kMostLead, now);
  std::vector<double> shifts(effects.size());
  const std::vector<Window> windows = sample.Windows(now, lead + 1, kMostRows);
  if (now == 0 || windows.size() < kLeastRows) return shifts;

  std::vector<Dense> actions;
  for (std::size_t k = 0; k <= now + lead; ++k)
    actions.push_back(gauge.ActionInputs(ActionsAt(schema, windows, now + lead - k)));
  const Dense residuals = surrogate.Residuals(windows, now);
  const Dense slopes = surrogate.ActionSlopes(sample);
  // Past actions tell of the noise in the logged state, but not of that in its forecast.
  Dense state = Ones(windows.size());
  state.Append(gauge.StateInputs(surrogate.Forecast(windows, {now - 1, 1}).front()));
  const Dense& current = actions[lead];
  for (std::size_t a = 0; a < current.columns(); ++a) {
    Dense rest = state;
    for (std::size_t other = 0; other < current.columns(); ++other) {
      if (other != a) rest.Append(current.Column(other));
    }
    Dense lagged(windows.size(), 0);
    for (const Dense& at_shift : actions) lagged.Append(at_shift.Column(a));
    Dense changes = residuals;
    for (std::size_t c = 0; c < changes.columns(); ++c) {
      for (std::size_t w = 0; w < changes.rows(); ++w)
        changes(w, c) += slopes(a, c) * current(w, a);
    }
    const std::size_t column = gauge.actions()[a];
    shifts[column] = BestShift(Unexplained(rest, lagged), Unexplained(rest, changes), lead,
                               effects[column].free_share >= kLeastFreedomForLead);
  }
  return shifts;
}

// A controller that reacts to something unlogged gives it away in its next actions, but that leaves
// much error. True misalignment does not.
bool IsDoubtfulLead(double before, double after) {
  return after > std::max(kPoorError, before / 2);
}

// A lag looks like a delay, but its effect starts at once. So a shift loses something that history
// would have used, which the shift of a true delay does not.
bool IsLag(const Sample& unshifted, const Sample& shifted, const Surrogate& refitted) {
  const Surrogate informed = Surrogate::Fit(refitted.gauge(), unshifted, /*with_history=*/true);
  const double chance = ChanceGain(informed.terms().size(), unshifted.rows());
  return informed.error() * chance * kLeastGainOfHistory < refitted.error() &&
         informed.error() * kLeastGain <
             Surrogate::Fit(refitted.gauge(), shifted, /*with_history=*/true).error();
}

void Report(const std::vector<ActionEffect>& effects, bool late, double before, double after,
            Findings& findings) {
  std::vector<std::string> names;
  std::vector<std::string> amounts;
  double largest = 0;
  for (const ActionEffect& effect : effects) {
    if (effect.shift == 0 || (effect.shift > 0) != late) continue;
    names.push_back(effect.name);
    amounts.push_back(fmt::format("\"{}\" {:+.3g}", effect.name, effect.shift));
    largest = std::max(largest, std::abs(effect.shift));
  }
  if (names.empty()) return;
  const double error = Remainder(before, after);

  const bool doubtful = !late && IsDoubtfulLead(before, after);
  findings.push_back(
      {.cause = late ? Cause::kActionDelay : Cause::kMisalignedRows,
       .alarm = !doubtful && (AddsMuch(error, after) ||
                              (largest > 0.75 && before > kAlarmingGainOfWholeRow * after)),
       .error = error,
       .title = fmt::format("The effect of {} comes {}", ListNames(names),
                            late ? "late" : "before its row"),
       .evidence = fmt::format("Shift in rows, where positive is later: {}. Allowing for {} takes "
                               "the error from {} to {} of the spread.",
                               fmt::join(amounts, ", "), names.size() > 1 ? "them" : "it",
                               Percent(before), Percent(after)),
       .remedy =
           late ? fmt::format("If the delay is real, give fit a --history of at least {:.0f} and "
                              "it is modelled. If the column was only logged early, move it down.",
                              std::ceil(largest))
                : "The rows look misaligned. Move the column up, so that the action on a row acts "
                  "between that row and the "
                  "next. No history can make up for this.",
       .subjects = names});
  if (doubtful)
    findings.back().evidence +=
        " Much error remains, so a controller may only be reacting to something that is not "
        "logged.";
}

}  // namespace

void CheckShifts(Sample& sample, Surrogate& surrogate, std::vector<ActionEffect>& effects,
                 Findings& findings) {
  const Gauge& gauge = surrogate.gauge();
  if (gauge.actions().empty()) return;
  std::vector<double> shifts(effects.size());
  std::optional<Sample> shifted;
  Surrogate refitted = surrogate;
  // A wrong shift biases the surrogate, so the search is repeated on a better one.
  for (int round = 0; round < kRounds; ++round) {
    std::vector<double> next = SearchShifts(shifted ? *shifted : sample, refitted, effects);
    for (std::size_t c = 0; c < next.size(); ++c) {
      next[c] = std::round((next[c] + shifts[c]) * kPartsOfRow) / kPartsOfRow;
      if (std::abs(next[c]) < kLeastShift) next[c] = 0;
    }
    if (next == shifts) break;
    Sample candidate = sample.Shifted(next, next);
    if (candidate.windows().empty()) break;
    shifts = next;
    shifted = std::move(candidate);
    refitted = Surrogate::Fit(gauge, *shifted);
  }
  if (!shifted) return;
  const Sample same_rows = sample.Shifted(std::vector<double>(shifts.size()), shifts);
  const double before =
      gauge.Error(surrogate.Forecast(same_rows.windows(), sample.reach()), same_rows.logged());
  if (before < kLeastGain * refitted.error() ||
      Remainder(before, refitted.error()) < kNegligibleError)
    return;
  if (IsLag(same_rows, *shifted, refitted)) return;
  for (std::size_t c = 0; c < shifts.size(); ++c) effects[c].shift = shifts[c];
  for (const bool late : {true, false}) Report(effects, late, before, refitted.error(), findings);
  if (std::ranges::min(shifts) < 0 && IsDoubtfulLead(before, refitted.error())) return;
  sample = std::move(*shifted);
  surrogate = refitted;
}

}  // namespace farstep::internal
