// What the tests of the diagnosis share.
#ifndef FARSTEP_TESTS_DIAGNOSE_FIXTURES_H_
#define FARSTEP_TESTS_DIAGNOSE_FIXTURES_H_

#include <algorithm>
#include <string>
#include <vector>

#include "farstep/inspect.h"
#include "farstep/settings.h"
#include "support/logs.h"

namespace farstep::internal {

// Their causes, in order.
inline std::vector<std::string> Alarms(const Inspection& inspection) {
  std::vector<std::string> causes;
  for (const Finding& finding : inspection.findings) {
    if (finding.alarm) causes.emplace_back(Name(finding.cause));
  }
  return causes;
}

inline bool Has(const Inspection& inspection, Cause cause) {
  return std::ranges::count(inspection.findings, cause, &Finding::cause) > 0;
}

// x' = pole x + 0.5 u + kick w.
inline Dataset ScalarLogs(double pole, double kick, const LogOptions& options = {}) {
  return Simulate(
      {.state = {"x"}, .action = {"u"}, .step = 0.01},
      [=](const Row& x, const Row& u, Random& random) {
        return Row{pole * x[0] + 0.5 * u[0] + kick * random.Normal()};
      },
      options);
}

}  // namespace farstep::internal

#endif  // FARSTEP_TESTS_DIAGNOSE_FIXTURES_H_
