// Linear regression over a stream of rows, in float64.
#ifndef FARSTEP_LINEAR_LEAST_SQUARES_H_
#define FARSTEP_LINEAR_LEAST_SQUARES_H_

#include <cstddef>
#include <vector>

namespace farstep::internal {

// Inputs should be centred and scaled: this solves the normal equations.
class LeastSquares {
 public:
  LeastSquares(std::size_t inputs, std::size_t outputs);

  void Add(const double* input, const double* target);

  // Returns the [inputs][outputs] weights that minimise the mean squared error plus `ridge` times
  // their squares. The default only decides between collinear inputs.
  [[nodiscard]] std::vector<double> Solve(double ridge = 1e-11) const;

 private:
  std::size_t inputs_;
  std::size_t outputs_;
  std::size_t rows_ = 0;
  std::vector<double> gram_;   // [inputs][inputs], upper triangle.
  std::vector<double> cross_;  // [inputs][outputs].
};

}  // namespace farstep::internal

#endif  // FARSTEP_LINEAR_LEAST_SQUARES_H_
