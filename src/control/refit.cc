#include "control/refit.h"

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "control/checks.h"
#include "train/structure.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kHistory = 20;
constexpr std::size_t kLossHorizon = 25;
constexpr int kUpdates = 1000;
constexpr std::size_t kFreshUpdatesMultiple = 2;
constexpr double kEliteErrorMultiple = 3;

// Planning costs far more than training, so the network is narrower than a search would begin.
int Width(const Schema& schema) {
  const std::size_t inputs = StateSpace(schema).feature_size() + schema.action.size();
  if (inputs <= 8) return 32;
  return inputs <= 20 ? 64 : 128;
}

GrowthOptions Growth(const Schema& schema, std::span<const Episode> first,
                     const LearnOptions& options) {
  Segments segments;
  for (const Episode& episode : first) segments.push_back({&episode, 0, episode.rows});
  const std::size_t rows = TypicalRows(segments);
  GrowthOptions growth{.members = static_cast<std::size_t>(options.members.value_or(2)),
                       .held_out_one_in = 8};
  growth.recipe.form = {
      .hidden = options.hidden.value_or(std::vector(2, Width(schema))),
      .activation = Activation::kSilu,
      .linear_path = true,
      .history = options.history ? *options.history : std::min(kHistory, rows / 16)};
  growth.recipe.training = {
      .loss = {.horizon = std::clamp<std::size_t>(rows / 16, 1, kLossHorizon), .balance = 0.5},
      .optimizer = Optimizer::kSoap,
      .updates = static_cast<std::size_t>(options.updates.value_or(kUpdates)),
      .learning_rate = 1e-2,
      .anneal = true};
  return growth;
}

}  // namespace

void CheckLearnOptions(const LearnOptions& options) {
  CheckCount("random_episodes", options.random_episodes, 1, 100'000);
  CheckCount("learn_episodes", options.learn_episodes, 0, 100'000);
  CheckCount("members", options.members.value_or(1), 1, 100);
  CheckCount("history", options.history.value_or(0), 0, 1000);
  CheckCount("updates", options.updates.value_or(1), 1, 100'000'000);
  if (!options.hidden) return;
  CheckCount("The number of hidden layers", static_cast<int>(options.hidden->size()), 0, 8);
  for (const int width : *options.hidden) CheckCount("A width in hidden", width, 1, 1024);
}

Model KeepElites(Grown grown) {
  const double limit = kEliteErrorMultiple * grown.errors.front();
  const auto count = std::ranges::count_if(grown.errors, [&](double e) { return !(e > limit); });
  return ToModel(Elites(std::move(grown.model), count));
}

Model RefitForControl(const Schema& schema, std::span<const Episode> episodes,
                      const std::optional<Model>& last, const LearnOptions& options, Random random,
                      Team& team, Monitor& monitor) {
  GrowthOptions growth = Growth(schema, episodes.first(options.random_episodes), options);
  std::optional<Grown> grown;
  if (const Segments training = SplitByArrival(episodes, growth).training; !training.empty()) {
    std::vector<Integral>& integrals = growth.recipe.form.integrals;
    integrals = FindStructure(Corpus(schema, training), {}, /*discover=*/true).form.integrals;
    // What looked like an integral in the first few episodes may not be one.
    const auto pair = [](const Integral& each) { return std::pair(each.channel, each.source); };
    std::vector<Dynamics> members;
    if (last && std::ranges::equal(last->ensemble().members.front().form.integrals, integrals, {},
                                   pair, pair)) {
      members = last->ensemble().members;
      integrals = members.front().form.integrals;
    } else {
      growth.recipe.training.updates *= kFreshUpdatesMultiple;
    }
    grown = GrowEnsemble(schema, episodes, std::move(members), growth, random, team, monitor);
  }
  if (grown) return KeepElites(std::move(*grown));
  throw std::invalid_argument(
      "The random episodes are too short to fit a model. Lower history, or raise steps or "
      "random_episodes.");
}

}  // namespace farstep::internal
