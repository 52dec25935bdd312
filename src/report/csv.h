// Writing forecasts and logs as CSV.
#ifndef FARSTEP_REPORT_CSV_H_
#define FARSTEP_REPORT_CSV_H_

#include <string>
#include <string_view>
#include <vector>

#include "farstep/data.h"
#include "farstep/model.h"

namespace farstep::internal {

// Quotes `text` where CSV needs it, and puts an apostrophe before what a spreadsheet would run as
// a formula. Numbers are left alone.
std::string CsvText(std::string_view text);

// Forecasts by sample, and then by episode.
using Samples = std::vector<std::vector<Forecast>>;

// episode,step,<states>,<bands>,<outputs>, and last the sample's number if `numbered`. Numbers
// read back exactly, and NaN is blank.
std::string ForecastCsv(const Dataset& data, const Samples& samples, bool numbered);

// episode,time,<states>,<actions>,<outputs>,terminated,truncated. The time needs a known step, and
// the flags known endings.
std::string LogCsv(const Dataset& data);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_CSV_H_
