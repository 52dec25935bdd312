// Finding rows whose state is a glitch of the sensor.
#ifndef FARSTEP_DIAGNOSE_OUTLIERS_H_
#define FARSTEP_DIAGNOSE_OUTLIERS_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>

#include "data/state_space.h"
#include "data/windows.h"
#include "diagnose/findings.h"

namespace farstep::internal {

struct Outliers {
  std::map<const Episode*, std::set<std::size_t>> rows;
  std::optional<Finding> finding;  // Whether it is an alarm is left open.
};

// A glitch is a spike of one row that the actions do not account for, or a value far beyond all
// others. A step or a kink, as at an impact, is none.
[[nodiscard]] Outliers FindOutliers(const Schema& schema, const StateSpace& space,
                                    const Segments& logs);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_OUTLIERS_H_
