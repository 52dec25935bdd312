// Matrices in float64, and the algebra on them, without Eigen in a header.
#ifndef FARSTEP_LINEAR_DENSE_H_
#define FARSTEP_LINEAR_DENSE_H_

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace farstep::internal {

// Column-major, so a matrix with a sample in each row is the [columns][lanes] of StateSpace.
class Dense {
 public:
  Dense() = default;
  Dense(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * columns) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] double* data() { return values_.data(); }
  [[nodiscard]] const double* data() const { return values_.data(); }
  double& operator()(std::size_t row, std::size_t column) { return values_[column * rows_ + row]; }
  double operator()(std::size_t row, std::size_t column) const {
    return values_[column * rows_ + row];
  }
  [[nodiscard]] std::span<double> Column(std::size_t c) { return {data() + c * rows_, rows_}; }
  [[nodiscard]] std::span<const double> Column(std::size_t c) const {
    return {data() + c * rows_, rows_};
  }

  void Reserve(std::size_t columns) { values_.reserve(rows_ * columns); }
  // Adds columns on the right, which must not be this matrix's own.
  void Append(std::span<const double> column);
  void Append(const Dense& other);
  // this += factor * other.
  void Add(const Dense& other, double factor = 1);

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<double> values_;
};

// A column of ones, to start a regression's inputs.
[[nodiscard]] Dense Ones(std::size_t rows);
[[nodiscard]] double MeanProduct(std::span<const double> a, std::span<const double> b);
[[nodiscard]] Dense Times(const Dense& a, const Dense& b);
// a'b / rows, and a'a / rows.
[[nodiscard]] Dense MeanProducts(const Dense& a, const Dense& b);
[[nodiscard]] Dense MeanProducts(const Dense& a);

// The weights of least squares. Inputs should be near unit scale, and may be collinear.
[[nodiscard]] Dense Regress(const Dense& inputs, const Dense& targets);
// What those weights leave of the targets.
[[nodiscard]] Dense Unexplained(const Dense& inputs, const Dense& targets);
// Two-stage least squares, which noise in the inputs does not bias if the instruments are free of
// it. Where the instruments tell no more than chance would, it gives way to least squares.
[[nodiscard]] Dense RegressWithInstruments(const Dense& inputs, const Dense& instruments,
                                           const Dense& targets);

// Largest first. Empty if the matrix is not finite.
[[nodiscard]] std::vector<std::complex<double>> Eigenvalues(const Dense& square);

}  // namespace farstep::internal

#endif  // FARSTEP_LINEAR_DENSE_H_
