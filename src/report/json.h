// The parts of results that the summaries and the report share.
#ifndef FARSTEP_REPORT_JSON_H_
#define FARSTEP_REPORT_JSON_H_

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "farstep/fit.h"

namespace farstep::internal {

using Json = nlohmann::ordered_json;

// NaN and infinity become null, and bytes that are not UTF-8 become U+FFFD.
std::string Dump(const Json& json, int indent = -1);

// At most `most` of the indices below `count`: the first few, then evenly spaced up to the last.
std::vector<std::size_t> Thin(std::size_t count, std::size_t most);

// values[index * stride + offset] for each index, rounded to `digits`. Empty if `values` is.
Json Pick(const std::vector<double>& values, const std::vector<std::size_t>& indices, int digits,
          std::size_t stride = 1, std::size_t offset = 0);

// Curves are thinned to `most_points`, and each channel's to `most_channel_points` (0 for none).
Json ScoresJson(const Scores& scores, std::size_t most_points, std::size_t most_channel_points);

// Everything but the scores and the verdict.
Json FitJson(const FitResult& result, const std::string& command);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_JSON_H_
