#include <limits>

#include "farstep/report.h"
#include "report/text.h"
#include "report/verdict.h"

namespace farstep {

std::string ComparisonText(const Comparison& comparison) {
  std::vector<const Scores*> columns;
  columns.reserve(comparison.models.size() + 1);
  for (const Scores& scores : comparison.models) columns.push_back(&scores);
  columns.push_back(&comparison.hold_last);
  std::string text = internal::TabulateErrors(columns, &comparison.hold_last, comparison.schema,
                                              comparison.free_run, "these logs",
                                              std::numeric_limits<std::size_t>::max())
                         .Text();
  for (const Scores& scores : comparison.models) {
    for (const internal::Remark& finding : internal::JudgeSkill(scores, comparison.hold_last)) {
      text += (comparison.models.size() > 1 ? scores.name + ": " : "") + finding.text + '\n';
    }
  }
  return internal::Printable(text + internal::NoteLines(comparison.notes));
}

}  // namespace farstep
