#include "control/strategy.h"

#include <algorithm>
#include <cmath>

namespace farstep::internal {
namespace {

// The cross-entropy method, with the smoothing of PETS (Chua et al., 2018).
class CrossEntropy : public Strategy {
 public:
  explicit CrossEntropy(double elite_share) : elite_share_(elite_share) {}

  std::size_t Weigh(std::span<Ranked> ranking) const override {
    const auto elites =
        static_cast<std::size_t>(std::max(1.0, std::round(elite_share_ * ranking.size())));
    for (Ranked& elite : ranking.first(elites)) elite.weight = 1;
    return elites;
  }
  [[nodiscard]] double adaptation() const override { return 0.9; }

 private:
  double elite_share_;
};

// Model predictive path integral control (Williams et al., 2017).
class PathIntegral : public Strategy {
 public:
  explicit PathIntegral(double temperature) : temperature_(temperature) {}

  std::size_t Weigh(std::span<Ranked> ranking) const override {
    constexpr double kNegligible = 12;
    const double unit = temperature_ * Spread(ranking);
    std::size_t count = 0;
    for (Ranked& plan : ranking) {
      const double behind = plan.score - ranking.front().score;
      if (behind > kNegligible * unit) break;
      plan.weight = behind > 0 ? std::exp(-behind / unit) : 1;
      ++count;
    }
    return count;
  }
  [[nodiscard]] double adaptation() const override { return 0; }

 private:
  double temperature_;
};

}  // namespace

std::unique_ptr<Strategy> MakeStrategy(const ControllerOptions& options) {
  if (options.planner == Planner::kMppi)
    return std::make_unique<PathIntegral>(*options.temperature);
  return std::make_unique<CrossEntropy>(static_cast<double>(*options.elites) / *options.samples);
}

double Spread(std::span<const Ranked> ranking) {
  return ranking[ranking.size() * 9 / 10].score - ranking.front().score;
}

}  // namespace farstep::internal
