#include "nn/soap.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <numeric>

#include "kernels/layout.h"
#include "kernels/product.h"

namespace farstep::internal {
namespace {

// A refresh costs as much as many updates, and the bases settle as training goes on.
constexpr std::size_t kShortestRefreshGap = 5;
constexpr std::size_t kLongestRefreshGap = 40;
constexpr float kCovarianceKeptAtRefresh = 0.4F;

using Rows = Eigen::Map<Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>, 0,
                        Eigen::OuterStride<>>;

}  // namespace

Soap::Side::Side(std::size_t dimension)
    : size(dimension),
      stride(RowStride(size)),
      covariance(size * stride),
      basis(covariance),
      transposed_basis(covariance) {}

std::vector<std::size_t> Soap::Side::Refresh(bool first) {
  const auto n = static_cast<Eigen::Index>(size);
  const auto view = [&](Floats& matrix) {
    return Rows(matrix.data(), n, n, Eigen::OuterStride<>(static_cast<Eigen::Index>(stride)));
  };
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  // Unit trace keeps the squares inside the factorisations in range.
  const float scale = 1 / std::max(view(covariance).trace(), 1e-30F);
  Eigen::MatrixXf next(n, n);
  if (first) {
    next = view(covariance) * scale;
    next = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf>(next).eigenvectors().rowwise().reverse();
  } else {
    // One step of orthogonal iteration, largest eigenvalue first. The shift keeps the vectors of
    // a null space where they are.
    Floats images(covariance.size());
    Multiply({size, Padded(size), size, transposed_basis.data(), stride, 1, covariance.data(),
              stride, images.data(), stride});
    view(images) = scale * view(images) + 1e-7F * view(transposed_basis);
    const Eigen::VectorXf values =
        view(images).cwiseProduct(view(transposed_basis)).rowwise().sum();
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return values[i]; });
    for (std::size_t i = 0; i < size; ++i) next.col(i) = view(images).row(order[i]);
    next = Eigen::HouseholderQR<Eigen::MatrixXf>(next).householderQ();
  }
  view(basis) = next;
  view(transposed_basis) = next.transpose();
  view(covariance) *= kCovarianceKeptAtRefresh;
  return order;
}

Soap::Soap(const Layer& layer)
    : stride_(layer.stride),
      left_(layer.inputs),
      right_(layer.outputs),
      mean_(layer.size()),
      square_(mean_),
      rotated_(mean_),
      change_(mean_),
      scratch_(std::max(layer.size(), stride_ * left_.stride)) {}

void Soap::Rotate(const float* from, float* to, bool back, bool accumulate) {
  const std::size_t columns = Padded(right_.size);
  Multiply({left_.size, columns, right_.size, from, stride_, 1,
            (back ? right_.transposed_basis : right_.basis).data(), stride_, scratch_.data(),
            stride_});
  Multiply({left_.size, columns, left_.size, (back ? left_.basis : left_.transposed_basis).data(),
            left_.stride, 1, scratch_.data(), stride_, to, stride_, accumulate});
}

void Soap::RefreshBases(bool first) {
  Rotate(mean_.data(), rotated_.data(), /*back=*/true);
  const std::vector<std::size_t> rows = left_.Refresh(first);
  const std::vector<std::size_t> columns = right_.Refresh(first);
  Rotate(rotated_.data(), mean_.data(), /*back=*/false);
  rotated_ = square_;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t o = 0; o < columns.size(); ++o) {
      square_[i * stride_ + o] = rotated_[rows[i] * stride_ + columns[o]];
    }
  }
}

void Soap::Apply(const AdamStep& step, std::size_t update, const float* gradient, float* weights) {
  // The first gradient only sets the bases, in which it would be diagonal.
  if (update > 1) {
    Rotate(gradient, rotated_.data(), /*back=*/false);
    AdamStep change_only = step;
    change_only.keep = 0;
    ApplyAdam(change_only, rotated_.data(), rotated_.size(), mean_.data(), square_.data(),
              change_.data());
    Rotate(change_.data(), weights, /*back=*/true, /*accumulate=*/true);
  }

  Transpose(gradient, stride_, left_.size, Padded(right_.size), scratch_.data(), left_.stride);
  Multiply({left_.size, Padded(left_.size), right_.size, gradient, stride_, 1, scratch_.data(),
            left_.stride, left_.covariance.data(), left_.stride, /*accumulate=*/true});
  Multiply({right_.size, Padded(right_.size), left_.size, gradient, 1, stride_, gradient, stride_,
            right_.covariance.data(), stride_, /*accumulate=*/true});
  if (update >= next_refresh_) {
    RefreshBases(update == 1);
    next_refresh_ = update + std::clamp(update / 8, kShortestRefreshGap, kLongestRefreshGap);
  }
}

}  // namespace farstep::internal
