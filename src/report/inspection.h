// An inspection's parts in the verdict, the summary and the report.
#ifndef FARSTEP_REPORT_INSPECTION_H_
#define FARSTEP_REPORT_INSPECTION_H_

#include <cstddef>
#include <string>
#include <vector>

#include "farstep/inspect.h"
#include "report/json.h"
#include "report/text.h"

namespace farstep::internal {

// The measurements, a sentence each.
std::vector<std::string> MeasurementLines(const Inspection& inspection);
// Noise by channel. With more than `most_rows` channels, those with the lowest SNR.
TextTable NoiseTable(const Measurements& measurements, std::size_t most_rows);

// Without the notes.
Json ToJson(const Inspection& inspection);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_INSPECTION_H_
