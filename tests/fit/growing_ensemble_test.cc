#include "fit/growing_ensemble.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>
#include <vector>

#include "farstep/model.h"

namespace farstep::internal {
namespace {

const Schema kSchema{.state = {"x", "v"}, .action = {"u"}};

// A damped spring, pushed at random about an offset.
Episode Spring(std::size_t rows, double push, Random random) {
  Episode episode{.rows = rows};
  double x = 0;
  double v = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const double u = push * random.Uniform(-0.5, 1);
    episode.states.insert(episode.states.end(), {x, v});
    episode.actions.push_back(u);
    v += 0.3 * (u - x - v);
    x += 0.3 * v;
  }
  return episode;
}

std::vector<double> Forecast(const Ensemble& ensemble, const Episode& episode) {
  return ToModel(ensemble)
      .Predict({1, 5, 4, std::span(episode.states).first(10), std::span(episode.actions).first(8)})
      .states;
}

// The actions of the scored transitions, which tell them apart.
std::set<double> Scored(const Segments& segments, std::size_t unscored) {
  std::set<double> actions;
  for (const Segment& segment : segments) {
    actions.insert(segment.actions(unscored), segment.actions(segment.rows - 1));
  }
  return actions;
}

TEST(GrowingEnsembleTest, HeldOutRowsStayHeldOut) {
  GrowthOptions options{.recipe = {.form = {.history = 2}}};
  std::vector<Episode> episodes;
  std::set<double> held_out;
  std::set<double> trained;
  for (std::size_t k = 0; k < 40; ++k) {
    // Each episode arrives in two parts, and the oldest ones leave.
    episodes.emplace_back();
    for (const std::size_t rows : {7 + k % 5, 15 + 3 * k}) {
      episodes.back() = Spring(rows, 1, Random(k));
      const Fold fold = SplitByArrival(episodes, options);
      held_out.merge(Scored(fold.validation, 2));
      trained.merge(Scored(fold.training, 0));
    }
    if (episodes.size() < 10) continue;
    options.dropped_steps += episodes.front().rows - 1;
    episodes.erase(episodes.begin());
  }
  EXPECT_NEAR(static_cast<double>(held_out.size()) / (held_out.size() + trained.size()), 0.2, 0.02);
  EXPECT_TRUE(std::ranges::none_of(held_out, [&](double u) { return trained.contains(u); }));
}

TEST(GrowingEnsembleTest, RescalingKeepsTheForecast) {
  const Recipe recipe{.form = {.hidden = {9, 7},
                               .linear_path = true,
                               .gaussian = true,
                               .hidden_state = 2,
                               .history = 4,
                               .corrector_hidden = {5},
                               .integrals = {{0, 1, 0.3}}}};
  const Episode narrow = Spring(300, 1, Random(1));
  const Episode wide = Spring(300, 1.5, Random(2));
  Ensemble model{.schema = kSchema, .lowest = {-9, -9, -9}, .highest = {9, 9, 9}};
  Dynamics& member = model.members.emplace_back(
      Initialize(recipe, Corpus(kSchema, {{&narrow, 0, 300}}), Random(3)));
  Random random(4);
  member.step.Randomize(random, 1);
  member.corrector.Randomize(random, 1);
  const std::vector<double> before = Forecast(model, narrow);
  const double gain = member.scaling.action_gain[0];

  Rescale(Initialize(recipe, Corpus(kSchema, {{&wide, 0, 300}}), Random(3)).scaling, member);
  ASSERT_NEAR(gain / member.scaling.action_gain[0], 1.5, 0.2);
  const std::vector<double> after = Forecast(model, narrow);
  for (std::size_t i = 0; i < before.size(); ++i) EXPECT_NEAR(after[i], before[i], 1e-5);
}

TEST(GrowingEnsembleTest, OnlyElitesPredictEvenAfterAReload) {
  // Without updates, the members stay as they are: two that hold x, and one that adds 100.
  const std::vector episodes{Spring(200, 1, Random(1))};
  std::vector members(3, Dynamics(kSchema, {}));
  members[0].scaling.target_center[0] = 100;
  Team team(1);
  Monitor monitor;
  const Grown grown =
      GrowEnsemble(kSchema, episodes, members, {.members = 3}, Random(0), team, monitor).value();
  EXPECT_TRUE(std::ranges::is_sorted(grown.errors));
  const Model model = ToModel(Elites(grown.model, 2));
  const std::vector<double> zeros(100);
  for (const Model& each : {model, Model::FromBytes(model.ToBytes())}) {
    const Query query{50, 1, 1, zeros, std::span(zeros).first(50)};
    for (const double x : each.Predict(query, {.propagation = Propagation::kTs1}).states) {
      EXPECT_NEAR(x, 0, 1e-6);
    }
  }
}

TEST(GrowingEnsembleTest, ImprovesWithEachRefitAndWaitsForData) {
  const GrowthOptions options{
      .recipe = {.form = {.hidden = {16}},
                 .training = {.updates = 60, .learning_rate = 1e-2, .anneal = true}},
      .members = 2};
  Team team(1);
  Monitor monitor;
  std::vector episodes{Spring(1, 1, Random(0))};
  EXPECT_FALSE(GrowEnsemble(kSchema, episodes, {}, options, Random(0), team, monitor));
  Grown grown;
  std::vector<double> errors;
  for (std::size_t k = 1; k <= 4; ++k) {
    episodes.push_back(Spring(200, 1, Random(k)));
    grown = GrowEnsemble(kSchema, episodes, grown.model.members, options, Random(k), team, monitor)
                .value();
    errors.push_back(grown.errors.front());
  }
  EXPECT_LT(errors.back(), 0.5 * errors.front());
}

}  // namespace
}  // namespace farstep::internal
