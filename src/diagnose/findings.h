// What every check shares: when a finding is an alarm, how findings rank, and their wording.
#ifndef FARSTEP_DIAGNOSE_FINDINGS_H_
#define FARSTEP_DIAGNOSE_FINDINGS_H_

#include <string>
#include <vector>

#include "farstep/inspect.h"

namespace farstep::internal {

using Findings = std::vector<Finding>;

// An error below this share of the spread is not worth a finding.
inline constexpr double kNegligibleError = 0.01;
// From this share on, an error is an alarm whatever else is wrong.
inline constexpr double kAlarmingError = 0.05;

// Whether a fault that accounts for `error` adds much to the `rest`.
[[nodiscard]] bool AddsMuch(double error, double rest);
// The error that, with `part`, makes up `whole`, where independent errors add in squares.
[[nodiscard]] double Remainder(double whole, double part);

// Of two that tie, the earlier stays first.
void Rank(Findings& findings);

[[nodiscard]] std::string Percent(double share);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_FINDINGS_H_
