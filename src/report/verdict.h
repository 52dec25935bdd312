// What scores mean, in sentences and a table.
#ifndef FARSTEP_REPORT_VERDICT_H_
#define FARSTEP_REPORT_VERDICT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "farstep/fit.h"
#include "report/text.h"

namespace farstep::internal {

struct Remark {
  std::string text;
  bool warning = false;
};

struct ErrorTable {
  std::string caption;
  TextTable cells;

  [[nodiscard]] std::string Text() const { return caption + ":\n" + Align(cells); }
};

struct VerdictParts {
  std::string model;
  ErrorTable errors;
  std::vector<Remark> findings;
  std::vector<std::string> notes;
};

VerdictParts Judge(const FitResult& result);

// Null if `scores` has no such channel.
const ChannelScore* FindChannel(const Scores& scores, const std::string& name);

// Each channel's error at the horizon, or over the whole of a free run, under each of `columns`.
// With more than `most_rows` channels, those shown do worst against hold-last, which may be null.
ErrorTable TabulateErrors(const std::vector<const Scores*>& columns, const Scores* hold_last,
                          const Schema& schema, bool free_run, const std::string& scored_on,
                          std::size_t most_rows);

// Divergence, or how the error over the horizon compares with hold-last's.
std::vector<Remark> JudgeSkill(const Scores& scores, const Scores& hold_last);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_VERDICT_H_
