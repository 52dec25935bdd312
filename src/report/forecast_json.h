// What `predict` did, for programs to read.
#ifndef FARSTEP_REPORT_FORECAST_JSON_H_
#define FARSTEP_REPORT_FORECAST_JSON_H_

#include <string>
#include <vector>

#include "farstep/data.h"
#include "report/csv.h"

namespace farstep::internal {

// Whether the forecast holds a state that is not finite.
bool Diverged(const Forecast& forecast);
// The column with a value outside the training data, or nothing.
std::string OutsideColumn(const Forecast& forecast, const Schema& schema);

// One entry for each episode and sample. The numbers are left out if they went to the file `out`.
std::string ForecastJson(const Dataset& data, const Samples& samples, const std::string& out,
                         const std::vector<std::string>& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_FORECAST_JSON_H_
