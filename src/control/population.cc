#include "control/population.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>

#include "model/unroll.h"

namespace farstep::internal {
namespace {

// The widest block that divides the plans evenly. It must not depend on the threads.
std::size_t Lanes(std::size_t count) {
  std::size_t lanes = Population::kMostLanes;
  while (count % lanes != 0) lanes -= kVector;
  return lanes;
}

// A source for RunFree: the commands in flight, and then a block of plans.
struct PlanSource {
  [[nodiscard]] const double* Actions(std::size_t step) const {
    const Settings& settings = problem.settings;
    const std::size_t width = settings.schema.action.size();
    const bool planned = step >= settings.delay();
    for (std::size_t c = 0, a = 0; c < width; ++c) {
      if (planned && a < settings.actuators.size() && settings.actuators[a].column == c) {
        problem.knots.Interpolate(step - settings.delay(), a++, plans, stride, lanes,
                                  block + c * lanes);
      } else {
        std::fill_n(block + c * lanes, lanes, problem.inputs[step * width + c]);
      }
    }
    return block;
  }

  const Problem& problem;
  const double* plans;
  std::size_t stride;
  std::size_t lanes;
  double* block;
};

}  // namespace

Population::Population(const Problem& problem, std::size_t count, std::size_t workers, bool record)
    : problem_(problem), count_(count), lanes_(Lanes(count)) {
  const Settings& settings = problem.settings;
  const Schema& schema = settings.schema;
  const std::size_t forecasts = settings.particles() * count;
  const std::size_t rows = record || problem.cost.function ? settings.horizon() * forecasts : 0;
  constexpr std::size_t kMostValues = 250'000'000;
  if (rows * (schema.state.size() + schema.action.size() + schema.output.size()) +
          problem.knots.most_rows() * count + forecasts >
      kMostValues) {
    throw std::invalid_argument(
        fmt::format("The plans would hold over {} values. Lower samples, particles, knots or "
                    "horizon.",
                    kMostValues));
  }
  values_.resize(problem.knots.most_rows() * count);
  costs_.resize(forecasts);
  novelties_.resize(count);
  function_costs_.resize(forecasts);
  states_.resize(rows * schema.state.size());
  actions_.resize(rows * schema.action.size());
  outputs_.resize(rows * schema.output.size());
  ranking_.reserve(count);
  workspaces_.resize(std::min(workers, count / lanes_));
  for (Workspace& workspace : workspaces_) {
    workspace.particles = problem.predictor->MakeParticles(lanes_);
    workspace.actions.resize(schema.action.size() * lanes_);
    workspace.scratch.resize(lanes_);
    if (problem.cost.system == nullptr) continue;
    workspace.rewards.assign(settings.particles(), {*problem.cost.system, schema, lanes_});
  }
}

void Population::Clear() { std::ranges::fill(novelties_, std::nan("")); }

void Population::Try(std::size_t first, std::size_t worker) {
  const Settings& settings = problem_.settings;
  Workspace& workspace = workspaces_[worker];
  problem_.knots.Constrain(problem_.before, &values_[first], count_, lanes_);
  std::fill_n(&novelties_[first], lanes_, 0.0);
  for (std::size_t p = 0; p < settings.particles(); ++p)
    std::fill_n(&costs_[p * count_ + first], lanes_, 0.0);
  for (SystemReward& reward : workspace.rewards) reward.Start();

  const PlanSource source{problem_, &values_[first], count_, lanes_, workspace.actions.data()};
  Particles& particles = *workspace.particles;
  particles.Start(problem_.random);
  RunFree(particles, source, 0, settings.steps(), [&](std::size_t step) {
    for (std::size_t p = 0; step >= settings.delay() && p < settings.particles(); ++p) {
      const StepArrays arrays{particles.states(p), source.block, particles.outputs(p), lanes_};
      double* costs = &costs_[p * count_ + first];
      problem_.targets.Add(step, arrays, costs);
      if (!workspace.rewards.empty()) workspace.rewards[p].Add(arrays, costs);
      problem_.novelty.Add(arrays, &novelties_[first], workspace.scratch.data());
      if (!states_.empty()) Record(step - settings.delay(), p * count_ + first, arrays);
    }
  });
}

void Population::Record(std::size_t step, std::size_t first, const StepArrays& arrays) {
  const Schema& schema = problem_.settings.schema;
  const auto keep = [&](const double* block, std::size_t columns, Doubles& kept) {
    for (std::size_t c = 0; c < columns; ++c)
      std::copy_n(block + c * lanes_, lanes_, &kept[(step * columns + c) * costs_.size() + first]);
  };
  keep(arrays.states, schema.state.size(), states_);
  keep(arrays.actions, schema.action.size(), actions_);
  keep(arrays.outputs, schema.output.size(), outputs_);
}

Plans Population::recorded() const {
  const Schema& schema = problem_.settings.schema;
  const std::size_t count = costs_.size();
  return {count,
          problem_.settings.horizon(),
          {states_.data(), schema.state.size(), count},
          {actions_.data(), schema.action.size(), count},
          {outputs_.data(), schema.output.size(), count}};
}

void Population::CallCostFunction() {
  if (!problem_.cost.function) return;
  std::ranges::fill(function_costs_, 0.0);
  problem_.cost.function(recorded(), function_costs_);
  for (std::size_t i = 0; i < costs_.size(); ++i) costs_[i] += function_costs_[i];
}

double Population::MeanCost(std::size_t plan) const {
  double sum = 0;
  for (std::size_t i = plan; i < costs_.size(); i += count_) sum += costs_[i];
  return sum / static_cast<double>(problem_.settings.particles());
}

std::span<Ranked> Population::Rank(double caution, double novelty_price) {
  const auto particles = static_cast<double>(problem_.settings.particles());
  const double price = novelty_price / particles / static_cast<double>(problem_.settings.horizon());
  ranking_.clear();
  for (std::size_t l = 0; l < count_; ++l) {
    const double mean = MeanCost(l);
    double square = 0;
    for (std::size_t i = l; i < costs_.size(); i += count_)
      square += (costs_[i] - mean) * (costs_[i] - mean);
    const double score = mean + caution * std::sqrt(square / particles) + price * novelties_[l];
    if (std::isfinite(score)) ranking_.push_back({score, l});
  }
  std::ranges::sort(ranking_, [](const Ranked& a, const Ranked& b) {
    return std::tie(a.score, a.plan) < std::tie(b.score, b.plan);
  });
  return ranking_;
}

}  // namespace farstep::internal
