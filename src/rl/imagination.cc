#include "rl/imagination.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace farstep::internal {
namespace {

constexpr std::size_t kFirstFitMultiple = 4;
// They are far cheaper than an ensemble's.
constexpr std::size_t kOutcomeUpdatesForModelUpdate = 4;
constexpr std::size_t kLeastOutcomeUpdates = 1000;
constexpr std::size_t kMostOutcomeUpdates = 50'000;

}  // namespace

Imagination::Imagination(const PolicyPlan& plan, Agent& agent, Team& team, Pacer& pacer,
                         Random random)
    : plan_(&plan),
      agent_(&agent),
      team_(&team),
      pacer_(&pacer),
      random_(random),
      data_(agent.real.layout(),
            static_cast<std::size_t>(*plan.rollouts) * std::ranges::max(plan.rollout_length),
            *plan.kept_rounds) {}

Outcomes Imagination::LastOutcomes() const {
  return world_ ? world_->outcomes : Outcomes(agent_->real.layout(), random_.Fork(0));
}

void Imagination::Adopt(const Model& model, std::span<const Episode> episodes) {
  World world{model, {}, LastOutcomes()};
  ReplayBuffer& real = agent_->real;
  real.DropOldest(real.size());
  pacer_->Watch([&](Monitor& monitor) {
    world.innovation = AppendFiltered(agent_->actor, model, episodes, real, *team_, monitor);
    if (world_) return;
    world.outcomes.Train(real, agent_->actor.scale,
                         std::clamp(real.size() / 2, kLeastOutcomeUpdates, kMostOutcomeUpdates),
                         random_.Fork(1), *team_, monitor);
  });
  world_ = std::move(world);
}

void Imagination::Refit(const Schema& schema, std::span<const Episode> episodes,
                        std::size_t dropped_steps, std::size_t step) {
  if (marks_.refitted_at == step) return;
  GrowthOptions growth = plan_->Growth();
  growth.dropped_steps = dropped_steps;
  std::size_t& updates = growth.recipe.training.updates;
  if (!ranked_) updates *= kFirstFitMultiple;
  const Random random = random_.Fork(1).Fork(step);
  std::optional<Grown> grown;
  std::optional<World> world;
  std::optional<ReplayBuffer> refiltered;
  pacer_->Watch([&](Monitor& monitor) {
    grown = GrowEnsemble(schema, episodes,
                         ranked_ ? ranked_->ensemble().members : std::vector<Dynamics>(), growth,
                         random.Fork(0), *team_, monitor);
    if (!grown) return;
    world.emplace(ToModel(Elites(grown->model, *plan_->elites)), std::vector<double>(),
                  LastOutcomes());
    if (plan_->history > 0) {
      refiltered.emplace(agent_->real.layout(), agent_->real.capacity());
      world->innovation =
          AppendFiltered(agent_->actor, world->model, episodes, *refiltered, *team_, monitor);
    }
    world->outcomes.Train(refiltered ? *refiltered : agent_->real, agent_->actor.scale,
                          kOutcomeUpdatesForModelUpdate * updates, random.Fork(1), *team_, monitor);
  });
  marks_.refitted_at = step;
  if (!grown) return;
  const auto elites = std::span(grown->errors).first(*plan_->elites);
  marks_.model_error = std::accumulate(elites.begin(), elites.end(), 0.0) / *plan_->elites;
  ranked_ = ToModel(std::move(grown->model));
  world_ = std::move(world);
  if (refiltered) agent_->real = std::move(*refiltered);
}

void Imagination::Imagine(std::span<const Episode> episodes, std::size_t step, RolloutSums& sums) {
  if (!world_) return;
  if (std::exchange(marks_.imagined_at, step) != step) data_.BeginRound();
  Segments segments;
  for (const Episode& episode : episodes) segments.push_back({&episode, 0, episode.rows});
  const WindowIndex starts(std::move(segments), 1, 1);
  std::vector blocks(team_->size(), RolloutBlock(*world_, agent_->actor, starts, *plan_->penalty));
  const std::size_t rollouts = *plan_->rollouts;
  while (data_.rollouts_in_round() < rollouts) {
    pacer_->Poll();
    data_.Extend(blocks, rollouts, plan_->RolloutLength(step), random_.Fork(2).Fork(step), *team_,
                 sums);
  }
}

void Imagination::Transfer(ByteWriter& writer) {
  writer.Plain(marks_);
  data_.Transfer(writer);
  writer.Text(ranked_ ? ranked_->ToBytes() : "");
  writer.Text(world_ ? world_->model.ToBytes() : "");
  if (!world_) return;
  writer.List(world_->innovation);
  world_->outcomes.Transfer(writer);
}

void Imagination::Transfer(ByteReader& reader) {
  reader.Plain(marks_);
  data_.Transfer(reader);
  std::string bytes;
  reader.Text(bytes);
  if (!bytes.empty()) ranked_ = Model::FromBytes(bytes);
  reader.Text(bytes);
  if (bytes.empty()) return;
  world_.emplace(Model::FromBytes(bytes), std::vector<double>(), LastOutcomes());
  reader.List(world_->innovation);
  world_->outcomes.Transfer(reader);
}

}  // namespace farstep::internal
