#include "diagnose/gaps.h"

#include <fmt/core.h>

#include <algorithm>

namespace farstep::internal {

void CheckGaps(const std::vector<Fault>& faults, std::size_t rows, std::size_t horizon,
               Findings& findings) {
  if (faults.empty()) return;
  constexpr double kAlarmingShare = 0.05;
  std::size_t count = 0;
  std::string evidence;
  for (const Fault& fault : faults) {
    count += fault.count;
    evidence += fault.note + ' ';
  }
  const double share = std::min(1.0, static_cast<double>(count * horizon) / rows);
  findings.push_back(
      {.cause = Cause::kGaps,
       .alarm = share >= kAlarmingShare,
       .title = fmt::format("The logs have gaps, repeats or missing values ({} in all)", count),
       .evidence = evidence + fmt::format("Up to {} of the {}-step windows would have held one.",
                                          Percent(share), horizon),
       .remedy = "No window crosses a gap, so gaps cost data but do not mislead the model. Mend "
                 "the logger, or bridge short gaps by resampling with a longer --step."});
}

}  // namespace farstep::internal
