#include "rl/sac.h"

#include <algorithm>
#include <cmath>

#include "kernels/adam.h"
#include "kernels/gaussian.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kLanesInBlock = 4 * kVector;
// Weights times batch size. Below it, moving the weights between cores costs more than it saves.
constexpr std::size_t kLeastSharedWork = 4'000'000;

}  // namespace

Sac::Sac(Actor& actor, const SacSettings& settings, Random random)
    : actor_(&actor),
      settings_(settings),
      random_(random.Fork(0)),
      shared_(actor.network.parameters() * settings.batch_size >= kLeastSharedWork) {
  const RowLayout layout = LayoutOf(actor);
  actor.network.Randomize(random, 1);
  optimizers_.emplace_back(actor.network, Optimizer::kAdam);
  for (std::size_t k = 0; k < 2; ++k) {
    critics_[k] =
        Network({.inputs = layout.next(), .hidden = actor.network.shape().hidden, .outputs = 1});
    critics_[k].Randomize(random, 1);
    targets_[k] = critics_[k];
    optimizers_.emplace_back(critics_[k], Optimizer::kAdam)
        .KeepAverage(targets_[k], settings.target_rate);
  }
  SetPrecision();
  for (std::size_t first = 0; first < settings.batch_size; first += kLanesInBlock) {
    const SacBlock& block = *blocks_.emplace_back(std::make_unique<SacBlock>(
        actor.network, critics_, targets_, layout,
        std::min(kLanesInBlock, settings.batch_size - first), settings.batch_size));
    passes_[0].push_back(&block.actor_gradient());
    for (std::size_t k = 0; k < 2; ++k) passes_[k + 1].push_back(&block.critic_gradient(k));
  }
  heat_.logarithm[0] = static_cast<float>(std::log(settings.temperature));
}

void Sac::SetPrecision() {
  actor_->network.SetPrecision(settings_.precision);
  for (Twins* twins : {&critics_, &targets_}) {
    for (Network& network : *twins) network.SetPrecision(settings_.precision);
  }
}

double Sac::temperature() const { return std::exp(heat_.logarithm[0]); }

void Sac::Fill(std::size_t block, const ReplayBuffer& real, const ReplayBuffer& rest) {
  SacBlock& own = *blocks_[block];
  const auto real_rows = static_cast<std::size_t>(
      std::lround(settings_.real_share * static_cast<double>(settings_.batch_size)));
  Random random = random_.Fork(updates_).Fork(block);
  std::array<const float*, kLanesInBlock> rows{};
  for (std::size_t l = 0; l < own.lanes(); ++l) {
    rows[l] = (block * kLanesInBlock + l < real_rows ? real : rest).Sample(random);
  }
  GatherBlock({rows.data(), own.lanes()}, real.layout(), actor_->scale, own.transitions().data());
  FillNormal(random, own.noise().size(), own.noise().data());
}

// Threads share the actor by blocks, but each works on one critic, so that with two threads no
// critic's weights or activations ever leave a core.
SacSums Sac::Update(const ReplayBuffer& real, const ReplayBuffer* imagined, Team& whole_team) {
  Team& team = shared_ ? whole_team : alone_;
  const std::size_t groups = std::clamp<std::size_t>(team.size() / 2, 1, blocks_.size());
  const auto for_part = [&](std::size_t part, std::size_t parts, const auto& visit) {
    for (std::size_t k = part; k < blocks_.size(); k += parts) visit(k, *blocks_[k]);
  };
  const auto apply = [&](std::size_t network) {
    optimizers_[network].GatherAndApply(passes_[network], settings_.learning_rate, 0, team);
  };
  const auto heat = static_cast<float>(temperature());
  team.For(2 * groups, [&](std::size_t task, std::size_t /*worker*/) {
    for_part(task, 2 * groups, [&](std::size_t k, SacBlock& block) {
      Fill(k, real, imagined != nullptr && imagined->size() > 0 ? *imagined : real);
      block.Act();
    });
  });
  team.For(2 * groups, [&](std::size_t task, std::size_t /*worker*/) {
    for_part(task / 2, groups, [&](std::size_t /*k*/, SacBlock& block) { block.Judge(task % 2); });
  });
  team.For(2 * groups, [&](std::size_t task, std::size_t /*worker*/) {
    for_part(task / 2, groups, [&](std::size_t /*k*/, SacBlock& block) {
      block.DifferentiateCritic(task % 2, static_cast<float>(settings_.discount), heat);
    });
    if (groups == 1) apply(1 + task);
    for_part(task, 2 * groups,
             [&](std::size_t /*k*/, SacBlock& block) { block.DifferentiateActor(heat); });
  });
  for (std::size_t network = 0; network < (groups == 1 ? 1 : 3); ++network) apply(network);
  ++updates_;

  SacSums sums;
  for (const auto& block : blocks_) sums += block->sums();
  const std::array<float, kVector> surplus_entropy{
      static_cast<float>(-sums.log_density / sums.count - settings_.target_entropy)};
  ApplyAdam(MakeAdamStep(updates_, settings_.learning_rate, 0, 0.9, 0.999), surplus_entropy.data(),
            kVector, heat_.mean.data(), heat_.square.data(), heat_.logarithm.data());
  return sums;
}

}  // namespace farstep::internal
