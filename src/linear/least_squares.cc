#include "linear/least_squares.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "kernels/buffer.h"

namespace farstep::internal {

LeastSquares::LeastSquares(std::size_t inputs, std::size_t outputs)
    : inputs_(inputs), outputs_(outputs), gram_(inputs * inputs), cross_(inputs * outputs) {}

FARSTEP_VECTORIZED void LeastSquares::Add(const double* input, const double* target) {
  ++rows_;
  for (std::size_t i = 0; i < inputs_; ++i) {
    const double value = input[i];
    double* gram = &gram_[i * inputs_];
    double* cross = &cross_[i * outputs_];
    for (std::size_t j = i; j < inputs_; ++j) gram[j] += value * input[j];
    for (std::size_t o = 0; o < outputs_; ++o) cross[o] += value * target[o];
  }
}

std::vector<double> LeastSquares::Solve(double ridge) const {
  const auto inputs = static_cast<Eigen::Index>(inputs_);
  const auto outputs = static_cast<Eigen::Index>(outputs_);
  // Eigen reads these column-major, which transposes them.
  Eigen::MatrixXd gram = Eigen::MatrixXd::Map(gram_.data(), inputs, inputs);
  gram.diagonal().array() += ridge * static_cast<double>(std::max<std::size_t>(rows_, 1));
  const Eigen::MatrixXd cross = Eigen::MatrixXd::Map(cross_.data(), outputs, inputs).transpose();
  std::vector<double> weights(cross_.size());
  Eigen::MatrixXd::Map(weights.data(), outputs, inputs) = gram.ldlt().solve(cross).transpose();
  return weights;
}

}  // namespace farstep::internal
