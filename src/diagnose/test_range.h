// Whether the test logs leave the range of the training data, and what that costs.
#ifndef FARSTEP_DIAGNOSE_TEST_RANGE_H_
#define FARSTEP_DIAGNOSE_TEST_RANGE_H_

#include <cstddef>
#include <optional>

#include "diagnose/findings.h"
#include "diagnose/forecaster.h"

namespace farstep::internal {

class TestRange {
 public:
  // Against the range of the data that `model` was trained on. Both must outlive it.
  TestRange(const Ensemble& model, const Segments& test) : model_(&model), test_(&test) {}

  // Compares how far the test logs and `sample` stray from the middle of the sample.
  void MeasureWidth(const Sample& sample, const Gauge& gauge);
  // Compares the errors of a trained model on all windows and on those that stay inside.
  void MeasureHarm(const Gauge& gauge, std::size_t horizon);
  // The `uncovered_share` of rows is expected to be outside.
  void Report(double uncovered_share, Findings& findings) const;

 private:
  struct Harm {
    double inside = 0;
    double overall = 0;
  };

  const Ensemble* model_;
  const Segments* test_;
  double width_ = 1;
  std::optional<Harm> harm_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_TEST_RANGE_H_
