// Results as text, JSON and HTML. In JSON, a number that is not finite is null.
#ifndef FARSTEP_REPORT_H_
#define FARSTEP_REPORT_H_

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "farstep/data.h"
#include "farstep/evaluate.h"
#include "farstep/fit.h"

namespace farstep {

// A few lines: which model, how good it is, how far to trust it, and the notes on the data.
[[nodiscard]] std::string Verdict(const FitResult& result);

// `command` repeats the run, and may be empty.
[[nodiscard]] std::string SummaryJson(const FitResult& result, const std::string& command = {});
// A whole page, which needs no network.
[[nodiscard]] std::string ReportHtml(const FitResult& result, const std::string& command = {});

// The column that an index in Forecast::outside stands for.
[[nodiscard]] const std::string& InputName(const Schema& schema, std::size_t index);

// Several models on the same windows.
struct Comparison {
  Schema schema;
  bool free_run = false;
  std::vector<Scores> models;
  Scores hold_last;
  std::vector<std::string> notes;
};

[[nodiscard]] std::string ComparisonText(const Comparison& comparison);
[[nodiscard]] std::string ComparisonJson(const Comparison& comparison);

[[nodiscard]] std::string InspectionText(const Inspection& inspection);
[[nodiscard]] std::string InspectionJson(const Inspection& inspection);

// Turns progress into text to print: one line that rewrites itself on a terminal, or a line now
// and then for a log.
class ProgressText {
 public:
  // `columns` is the terminal's width, or 0 for a log.
  explicit ProgressText(std::size_t columns) : columns_(columns) {}

  // Empty when there is nothing new to show.
  [[nodiscard]] std::string Update(const Progress& progress);
  // Erases the line on a terminal.
  [[nodiscard]] std::string Finish();

 private:
  std::size_t columns_;
  std::string shown_;
  int tenths_shown_ = -1;
  std::chrono::steady_clock::time_point shown_at_;
};

}  // namespace farstep

#endif  // FARSTEP_REPORT_H_
