// The regressors of a surrogate.
#ifndef FARSTEP_DIAGNOSE_TERMS_H_
#define FARSTEP_DIAGNOSE_TERMS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "linear/dense.h"

namespace farstep::internal {

// A constant, the inputs, means of the inputs over ever longer spans of the past, and products of
// the inputs, in that order.
class Terms {
 public:
  // With as many spans as fit into `past` rows and `most_past_terms`.
  explicit Terms(std::size_t inputs, std::size_t past = 0, std::size_t most_past_terms = 0);
  // Adds whole families of products, the most useful first, up to `most` terms.
  [[nodiscard]] Terms WithProducts(std::size_t most) const;

  [[nodiscard]] std::size_t size() const { return 1 + inputs_ * (1 + spans_) + products_.size(); }
  [[nodiscard]] bool linear() const { return products_.empty(); }
  // The rows before the current one that are used.
  [[nodiscard]] std::size_t past() const;

  // `earlier` ends with the inputs of the row before the current one.
  [[nodiscard]] Dense Evaluate(const Dense& inputs, std::span<const Dense> earlier) const;

 private:
  std::size_t inputs_;
  std::size_t spans_ = 0;
  std::vector<std::vector<std::size_t>> products_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_TERMS_H_
