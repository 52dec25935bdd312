// What the text, the JSON and the page of a control run share.
#ifndef FARSTEP_REPORT_CONTROL_TEXT_H_
#define FARSTEP_REPORT_CONTROL_TEXT_H_

#include <string>
#include <vector>

#include "farstep/control_loop.h"

namespace farstep::internal {

// In seconds.
struct Latency {
  double median;
  double p99;
  double worst;
};
Latency LatencyOf(const ControlResult& result);

// NaN for a system without a reward.
double MeanReturn(const ControlResult& result);

// A sentence each.
std::vector<std::string> ControlFindings(const ControlResult& result);
std::vector<std::string> ControlWarnings(const ControlResult& result);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_CONTROL_TEXT_H_
