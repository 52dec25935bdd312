#include "control/search.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

#include "kernels/gaussian.h"

namespace farstep::internal {
namespace {

// Plans take turns at these shares of the noise. Near an unstable balance, a plan that is off by
// the whole noise falls over within the horizon, and says nothing about which way is better.
constexpr std::array<double, kVector / 2> kNoiseShares{1, 0.6, 0.35, 0.2, 0.1, 0.05, 0.02, 0.008};
// The finalists lie on two lines to the mean, these shares of the way along.
constexpr std::array kFromBest{0.0, 0.25, 0.5, 0.75};
constexpr std::array kFromWarmStart{0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0};
static_assert(kFromBest.size() + kFromWarmStart.size() == kVector);

double SecondsSince(PlanSearch::Clock::time_point then) {
  return std::chrono::duration<double>(PlanSearch::Clock::now() - then).count();
}

}  // namespace

PlanSearch::PlanSearch(Problem& problem)
    : problem_(problem),
      team_(problem.settings.options.threads),
      strategy_(MakeStrategy(problem.settings.options)),
      samples_(problem, *problem.settings.options.samples, team_.size(), /*record=*/false),
      finalists_(problem, kVector, 1, /*record=*/true),
      mean_(problem.knots.most_rows()),
      deviation_(mean_),
      best_(mean_),
      warm_start_(mean_) {}

void PlanSearch::Reset() {
  const std::vector<Actuator>& actuators = problem_.settings.actuators;
  problem_.knots.Reset();
  for (std::size_t row = 0; row < mean_.size(); ++row) {
    const Actuator& actuator = actuators[row % actuators.size()];
    mean_[row] = std::midpoint(actuator.low, actuator.high);
  }
  cost_spread_ = 0;
}

// Noise comes in opposite pairs. The first two plans are the mean and the best so far.
FARSTEP_VECTORIZED void PlanSearch::Draw(Population& population, std::size_t first, Random random) {
  constexpr std::size_t kPairs = kNoiseShares.size();
  const std::size_t pairs = population.lanes() / 2;
  std::array<float, Population::kMostLanes / 2> normals{};
  for (std::size_t row = 0; row < problem_.knots.rows(); ++row) {
    FillNormal(random, Padded(pairs), normals.data());
    const double mean = mean_[row];
    const double deviation = deviation_[row];
    for (std::size_t pair = 0; pair < pairs; pair += kPairs) {
      double* values = population.row(row) + first + 2 * pair;
      for (std::size_t k = 0; k < kPairs; ++k) {
        const double noise = deviation * kNoiseShares[k] * normals[pair + k];
        values[k] = mean + noise;
        values[kPairs + k] = mean - noise;
      }
    }
    if (first > 0) continue;
    population.row(row)[kPairs - 1] = mean;
    population.row(row)[2 * kPairs - 1] = best_[row];
  }
}

std::span<Ranked> PlanSearch::Rank(Population& population) const {
  const double caution = *problem_.settings.options.caution;
  return population.Rank(caution, caution * cost_spread_);
}

void PlanSearch::Update(std::span<Ranked> ranking) {
  ranking = ranking.first(strategy_->Weigh(ranking));
  double total = 0;
  for (const Ranked& plan : ranking) total += plan.weight;
  for (std::size_t row = 0; row < problem_.knots.rows(); ++row) {
    const double* values = samples_.row(row);
    double sum = 0;
    double square = 0;
    for (const Ranked& plan : ranking) {
      const double offset = values[plan.plan] - mean_[row];
      sum += plan.weight * offset;
      square += plan.weight * offset * offset;
    }
    // The variance is about the old mean, so that it does not collapse while the mean is moving.
    deviation_[row] = std::sqrt(
        std::lerp(deviation_[row] * deviation_[row], square / total, strategy_->adaptation()));
    mean_[row] += sum / total;
    best_[row] = values[ranking.front().plan];
  }
}

// The mean of good plans may be a bad one, so it is never used untried.
void PlanSearch::LineUpFinalists() {
  for (std::size_t row = 0; row < problem_.knots.rows(); ++row) {
    double* value = finalists_.row(row);
    for (const double share : kFromBest) *value++ = std::lerp(best_[row], mean_[row], share);
    for (const double share : kFromWarmStart)
      *value++ = std::lerp(warm_start_[row], mean_[row], share);
  }
}

std::optional<std::size_t> PlanSearch::PlayFinal() {
  team_.For(1, [&](std::size_t /*block*/, std::size_t /*worker*/) { finalists_.Try(0, 0); });
  finalists_.CallCostFunction();
  const std::span<Ranked> ranking = Rank(finalists_);
  if (ranking.empty()) return {};
  for (std::size_t row = 0; row < problem_.knots.rows(); ++row)
    mean_[row] = finalists_.row(row)[ranking.front().plan];
  return ranking.front().plan;
}

// The time for one more block, the cost function and the final, none of which can stop half way.
double PlanSearch::Reserve() const {
  if (final_time_.seconds() == 0) return problem_.settings.options.deadline.value_or(0) / 2;
  const auto vectors = static_cast<double>(CeilDivide(samples_.lanes(), kVector));
  return (vectors + 1) * final_time_.seconds() + function_time_.seconds();
}

PlanSearch::Outcome PlanSearch::Run(Clock::time_point began) {
  const ControllerOptions& options = problem_.settings.options;
  const std::vector<Actuator>& actuators = problem_.settings.actuators;
  best_ = warm_start_ = mean_;
  for (std::size_t row = 0; row < mean_.size(); ++row) {
    const Actuator& actuator = actuators[row % actuators.size()];
    deviation_[row] = *options.exploration * (actuator.high - actuator.low) / 2;
  }
  const double reserve = Reserve();
  // A cost function that was once too slow for the deadline gets another chance.
  function_time_.Fade();

  Outcome outcome{.plans = finalists_.count()};
  for (int iteration = 0; iteration < *options.iterations && !outcome.cut_short; ++iteration) {
    std::atomic<std::size_t> tried = 0;
    samples_.Clear();
    team_.For(samples_.count() / samples_.lanes(), [&](std::size_t block, std::size_t worker) {
      if (options.deadline && SecondsSince(began) + reserve > *options.deadline) return;
      Draw(samples_, block * samples_.lanes(), problem_.random.Fork(iteration).Fork(block));
      samples_.Try(block * samples_.lanes(), worker);
      tried += samples_.lanes();
    });
    outcome.plans += tried;
    outcome.cut_short = tried < samples_.count();
    if (tried == 0) break;
    const Clock::time_point called = Clock::now();
    samples_.CallCostFunction();
    function_time_.Add(SecondsSince(called));
    if (iteration == 0 && *options.caution > 0) {
      const std::span<Ranked> by_cost = samples_.Rank(0, 0);
      if (!by_cost.empty()) cost_spread_ = Spread(by_cost);
    }
    if (const std::span<Ranked> ranking = Rank(samples_); !ranking.empty()) Update(ranking);
  }
  const Clock::time_point final_began = Clock::now();
  if (outcome.plans > finalists_.count()) {
    LineUpFinalists();
  } else {
    // With no time for anything else, these few samples are all the feedback there is.
    Draw(finalists_, 0, problem_.random.Fork(0).Fork(0));
  }
  outcome.winner = PlayFinal();
  final_time_.Add(SecondsSince(final_began));
  return outcome;
}

}  // namespace farstep::internal
