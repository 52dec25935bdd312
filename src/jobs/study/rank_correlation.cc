#include "jobs/study/rank_correlation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr int kResamples = 2'000;

using Pairs = std::vector<std::array<double, 2>>;

// About their mean.
std::vector<double> Ranks(const Pairs& pairs, std::size_t side) {
  std::vector<double> ranks;
  for (const auto& pair : pairs) ranks.push_back(pair[side]);
  std::vector<double> sorted = ranks;
  std::ranges::sort(sorted);
  for (double& rank : ranks) {
    const auto ties = std::ranges::equal_range(sorted, rank);
    rank = ((ties.begin() - sorted.begin()) - (sorted.end() - ties.end())) / 2.0;
  }
  return ranks;
}

double Correlation(const Pairs& pairs) {
  const std::vector<double> a = Ranks(pairs, 0);
  const std::vector<double> b = Ranks(pairs, 1);
  const auto dot = [](const auto& u, const auto& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

}  // namespace

RankCorrelation CorrelateRanks(const Pairs& pairs) {
  Random random(0);
  Pairs resampled = pairs;
  std::vector<double> values;
  for (int k = 0; k < kResamples; ++k) {
    for (auto& pair : resampled) pair = pairs[random.Below(pairs.size())];
    if (const double value = Correlation(resampled); !std::isnan(value)) values.push_back(value);
  }
  if (values.empty()) return {NAN, NAN, NAN};
  return {Correlation(pairs), Quantile(values, 0.025), Quantile(values, 0.975)};
}

}  // namespace farstep::internal
