// Spearman's rank correlation, with a bootstrap interval.
#ifndef FARSTEP_JOBS_STUDY_RANK_CORRELATION_H_
#define FARSTEP_JOBS_STUDY_RANK_CORRELATION_H_

#include <array>
#include <vector>

namespace farstep::internal {

// NaN where either side is constant.
struct RankCorrelation {
  double value;
  double low;  // The middle 95% of its values on resampled pairs.
  double high;
};

// Ties share their mean rank. No value may be NaN.
RankCorrelation CorrelateRanks(const std::vector<std::array<double, 2>>& pairs);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_RANK_CORRELATION_H_
