// Scoring a model on parts of the logs.
#ifndef FARSTEP_EVALUATE_SCORES_H_
#define FARSTEP_EVALUATE_SCORES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "base/team.h"
#include "data/windows.h"
#include "farstep/evaluate.h"

namespace farstep::internal {

// What Evaluate returns, for segments that have the model's columns. Controllers, if any, are
// on those columns too, one for each segment.
[[nodiscard]] Scores Score(const Model& model, const Segments& segments,
                           const EvaluateOptions& options, Team& team);

// A sentence on the segments that have fewer than `rows` rows, if there are any.
[[nodiscard]] std::vector<std::string> NoteShortLogs(const Segments& segments, std::size_t rows);
// Throws std::invalid_argument unless a segment has a window.
void RequireWindow(const Segments& segments, std::size_t history, std::size_t steps);

}  // namespace farstep::internal

#endif  // FARSTEP_EVALUATE_SCORES_H_
