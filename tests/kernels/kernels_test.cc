#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/random.h"
#include "kernels/activation.h"
#include "kernels/adam.h"
#include "kernels/buffer.h"
#include "kernels/layout.h"
#include "kernels/product.h"
#include "support/targets.h"

namespace farstep::internal {
namespace {

using KernelTest = OnEachTarget;
FARSTEP_ON_EACH_TARGET(KernelTest);

Floats Noise(std::size_t count, Random& random, double scale = 1) {
  Floats values(count);
  for (float& value : values) value = static_cast<float>(scale * random.Normal());
  return values;
}

TEST_P(KernelTest, ProductMatchesFloat64AtAnyShape) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t rows = 1 + random.Below(20);
    const std::size_t columns = kVector * (1 + random.Below(9));
    const std::size_t depth = 1 + random.Below(34);
    const std::size_t segments = 1 + random.Below(3);
    const std::size_t stride = columns + kVector;
    const bool transposed = trial % 2 == 0;
    const Floats a = Noise(segments * rows * depth, random);
    const Floats b = Noise(segments * depth * columns, random);
    const Floats extra = Noise(rows * stride, random);
    const Floats before = Noise(rows * stride, random);
    Floats c = before;
    const std::size_t epilogue = random.Below(4);
    const Product p{rows,
                    columns,
                    depth,
                    a.data(),
                    transposed ? 1 : depth,
                    transposed ? rows : 1,
                    b.data(),
                    columns,
                    c.data(),
                    stride,
                    trial % 3 == 0,
                    false,
                    segments,
                    rows * depth,
                    epilogue == 1,
                    epilogue == 2 ? extra.data() : nullptr,
                    epilogue == 3 ? extra.data() : nullptr};
    Multiply(p);
    for (std::size_t at = 0; at < c.size(); ++at) {
      if (at % stride >= columns) {
        ASSERT_EQ(c[at], before[at]) << "wrote outside the matrix";
        continue;
      }
      double sum = p.accumulate ? before[at] : 0;
      double size = std::abs(sum);
      for (std::size_t k = 0; k < segments * depth; ++k) {
        const double term =
            double{a[k / depth * p.a_segment + at / stride * p.a_row + k % depth * p.a_step]} *
            b[k * columns + at % stride];
        sum += term;
        size += std::abs(term);
      }
      const std::array<double, 4> expected{sum, std::max(sum, 0.0), extra[at] > 0 ? sum : 0,
                                           sum * extra[at]};
      ASSERT_NEAR(c[at], expected[epilogue], 16 * size * std::numeric_limits<float>::epsilon())
          << trial;
    }
  }
}

TEST_P(KernelTest, TransposeMovesEachValueAndPadsWithZeros) {
  Random random(2);
  for (const std::size_t rows : {1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33}) {
    const Floats from = Noise(rows * 32, random);
    Floats to = Noise(32 * Padded(rows), random);
    Transpose(from.data(), 32, rows, 32, to.data(), Padded(rows));
    for (std::size_t at = 0; at < to.size(); ++at) {
      const std::size_t row = at % Padded(rows);
      ASSERT_EQ(to[at], row < rows ? from[row * 32 + at / Padded(rows)] : 0);
    }
  }
}

TEST_P(KernelTest, ActivationsMatchFloat64EvenFarOut) {
  Random random(3);
  Floats inputs = Noise(1024, random, 4);
  std::ranges::copy(std::array{0.0F, 200.0F, -200.0F, 1e30F, -1e30F, 88.0F, -88.0F},
                    inputs.begin());
  Floats silu = inputs;
  Floats tanh = inputs;
  Floats silu_slopes(inputs.size());
  Floats tanh_slopes(inputs.size());
  Activate(Activation::kSilu, silu.data(), silu.size(), silu_slopes.data());
  Activate(Activation::kTanh, tanh.data(), tanh.size(), tanh_slopes.data());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double x = inputs[i];
    const double sigmoid = 1 / (1 + std::exp(-x));
    EXPECT_NEAR(silu[i], x * sigmoid, 1e-6 * (1 + std::abs(x * sigmoid))) << x;
    EXPECT_NEAR(silu_slopes[i], sigmoid + x * sigmoid * (1 - sigmoid), 4e-6) << x;
    EXPECT_NEAR(tanh[i], std::tanh(x), 1e-6) << x;
    EXPECT_NEAR(tanh_slopes[i], 1 - std::pow(std::tanh(x), 2), 1e-6) << x;
  }
}

TEST_P(KernelTest, VarianceFollowsItsInputNearZeroAndIsBounded) {
  Floats values(kVector);
  std::ranges::copy(std::array{0.0F, 0.1F, 1e9F, -1e9F}, values.begin());
  BoundVariance(values.data(), kVector, values.data(), nullptr);
  EXPECT_NEAR(std::log(values[0]), 0, 1e-5);
  EXPECT_NEAR(std::log(values[1]), 0.1, 1e-3);
  EXPECT_NEAR(std::log(values[2]), kMostLogVariance, 1e-5);
  EXPECT_NEAR(std::log(values[3]), kLeastLogVariance, 1e-5);
}

TEST_P(KernelTest, AdamMatchesTheTextbookInFloat64) {
  Random random(4);
  Floats weights = Noise(kVector, random);
  Floats mean(kVector);
  Floats square(kVector);
  std::vector<double> w(weights.begin(), weights.end());
  std::vector<double> m(kVector);
  std::vector<double> v(kVector);
  for (std::size_t t = 1; t <= 30; ++t) {
    const Floats g = Noise(kVector, random, 1e-3);
    ApplyAdam(MakeAdamStep(t, 0.01, 0.1, 0.9, 0.999), g.data(), kVector, mean.data(), square.data(),
              weights.data());
    for (std::size_t i = 0; i < kVector; ++i) {
      m[i] = 0.9 * m[i] + 0.1 * g[i];
      v[i] = 0.999 * v[i] + 0.001 * g[i] * g[i];
      const double root = std::sqrt(v[i] / (1 - std::pow(0.999, t)));
      w[i] -= 0.01 * (m[i] / (1 - std::pow(0.9, t)) / (root + 1e-8) + 0.1 * w[i]);
      ASSERT_NEAR(weights[i], w[i], 1e-5);
    }
  }
}

}  // namespace
}  // namespace farstep::internal
