#include "linear/dense.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <utility>

namespace farstep::internal {
namespace {

constexpr double kRidge = 1e-10;
// A useless instrument explains about one row's worth of an input.
constexpr double kWeakInstrumentRows = 20;

auto View(const Dense& a) { return Eigen::MatrixXd::Map(a.data(), a.rows(), a.columns()); }
auto View(Dense& a) { return Eigen::MatrixXd::Map(a.data(), a.rows(), a.columns()); }

double RowShare(const Dense& a) { return 1 / std::max(static_cast<double>(a.rows()), 1.0); }

Dense TransposeTimes(const Dense& a, const Dense& b) {
  Dense result(a.columns(), b.columns());
  View(result).noalias() = View(a).transpose() * View(b);
  return result;
}

Dense SolveNormal(const Dense& gram, const Dense& right) {
  Eigen::MatrixXd ridged = View(gram);
  ridged.diagonal().array() += kRidge;
  Dense result(right.rows(), right.columns());
  View(result) = ridged.ldlt().solve(View(right));
  return result;
}

}  // namespace

void Dense::Append(std::span<const double> column) {
  values_.insert(values_.end(), column.begin(), column.end());
  ++columns_;
}

void Dense::Append(const Dense& other) {
  values_.insert(values_.end(), other.values_.begin(), other.values_.end());
  columns_ += other.columns_;
}

void Dense::Add(const Dense& other, double factor) { View(*this) += factor * View(other); }

Dense Ones(std::size_t rows) {
  Dense ones(rows, 1);
  View(ones).setOnes();
  return ones;
}

double MeanProduct(std::span<const double> a, std::span<const double> b) {
  const double sum =
      Eigen::VectorXd::Map(a.data(), a.size()).dot(Eigen::VectorXd::Map(b.data(), b.size()));
  return a.empty() ? 0 : sum / static_cast<double>(a.size());
}

Dense Times(const Dense& a, const Dense& b) {
  Dense result(a.rows(), b.columns());
  View(result).noalias() = View(a) * View(b);
  return result;
}

Dense MeanProducts(const Dense& a, const Dense& b) {
  Dense result = TransposeTimes(a, b);
  View(result) *= RowShare(a);
  return result;
}

Dense MeanProducts(const Dense& a) {
  Dense result(a.columns(), a.columns());
  auto view = View(result);
  view.selfadjointView<Eigen::Lower>().rankUpdate(View(a).transpose(), RowShare(a));
  for (std::size_t c = 0; c < a.columns(); ++c) {
    for (std::size_t r = 0; r < c; ++r) result(r, c) = result(c, r);
  }
  return result;
}

Dense Regress(const Dense& inputs, const Dense& targets) {
  return SolveNormal(MeanProducts(inputs), MeanProducts(inputs, targets));
}

Dense Unexplained(const Dense& inputs, const Dense& targets) {
  Dense rest = targets;
  rest.Add(Times(inputs, Regress(inputs, targets)), -1);
  return rest;
}

Dense RegressWithInstruments(const Dense& inputs, const Dense& instruments, const Dense& targets) {
  const Dense overlap = MeanProducts(instruments, inputs);
  const Dense first_stage = SolveNormal(MeanProducts(instruments), overlap);
  Dense gram = TransposeTimes(first_stage, overlap);
  Dense right = TransposeTimes(first_stage, MeanProducts(instruments, targets));
  const double fallback = kWeakInstrumentRows * RowShare(inputs);
  gram.Add(MeanProducts(inputs), fallback);
  right.Add(MeanProducts(inputs, targets), fallback);
  return SolveNormal(gram, right);
}

std::vector<std::complex<double>> Eigenvalues(const Dense& square) {
  if (square.rows() == 0 || !View(square).allFinite()) return {};
  const Eigen::EigenSolver<Eigen::MatrixXd> solver(Eigen::MatrixXd(View(square)), false);
  if (solver.info() != Eigen::Success) return {};
  std::vector<std::complex<double>> values(solver.eigenvalues().begin(),
                                           solver.eigenvalues().end());
  std::ranges::sort(values, std::greater(), [](std::complex<double> value) {
    return std::pair(std::abs(value), value.imag());
  });
  return values;
}

}  // namespace farstep::internal
