#include "linear/dense.h"

#include <gtest/gtest.h>

#include "base/random.h"

namespace farstep::internal {
namespace {

TEST(DenseTest, InstrumentsRemoveTheBiasOfNoisyInputs) {
  constexpr std::size_t kRows = 20'000;
  Dense input(kRows, 1);
  Dense instrument(kRows, 1);
  Dense target(kRows, 1);
  Random random(0);
  for (std::size_t row = 0; row < kRows; ++row) {
    const double truth = random.Normal();
    input(row, 0) = truth + random.Normal();
    instrument(row, 0) = truth + random.Normal();
    target(row, 0) = 2 * truth;
  }
  // Noise as large as the signal halves the slope of least squares.
  EXPECT_NEAR(Regress(input, target)(0, 0), 1, 0.03);
  EXPECT_NEAR(RegressWithInstruments(input, instrument, target)(0, 0), 2, 0.08);
  EXPECT_NEAR(RegressWithInstruments(input, Dense(kRows, 1), target)(0, 0), 1, 0.03);
}

TEST(DenseTest, EigenvaluesComeLargestFirst) {
  Dense square(3, 3);
  square(0, 0) = 0.5;
  square(1, 2) = -2;
  square(2, 1) = 2;
  const auto values = Eigenvalues(square);
  ASSERT_EQ(values.size(), 3U);
  EXPECT_NEAR(values[0].imag(), 2, 1e-12);
  EXPECT_NEAR(values[1].imag(), -2, 1e-12);
  EXPECT_NEAR(values[2].real(), 0.5, 1e-12);
}

}  // namespace
}  // namespace farstep::internal
