#include "rl/sac.h"

#include <algorithm>
#include <cmath>

#include "kernels/adam.h"
#include "kernels/gaussian.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kLanesInBlock = 4 * kVector;
// Weights times batch size. Below it, moving the weights between cores costs more than it saves.
constexpr std::size_t kLeastSharedWork = 400'000;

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

SacSums Sac::Update(const ReplayBuffer& real, const ReplayBuffer* imagined, Team& whole_team) {
  Team& team = shared_ ? whole_team : alone_;
  const Random streams = random_.Fork(updates_++);
  const auto heat = static_cast<float>(temperature());
  const ReplayBuffer& rest = imagined != nullptr && imagined->size() > 0 ? *imagined : real;
  const auto real_rows = static_cast<std::size_t>(
      std::lround(settings_.real_share * static_cast<double>(settings_.batch_size)));
  team.For(blocks_.size(), [&](std::size_t k, std::size_t /*worker*/) {
    SacBlock& block = *blocks_[k];
    Random random = streams.Fork(k);
    std::array<const float*, kLanesInBlock> rows{};
    for (std::size_t l = 0; l < block.lanes(); ++l) {
      rows[l] = (k * kLanesInBlock + l < real_rows ? real : rest).Sample(random);
    }
    GatherBlock({rows.data(), block.lanes()}, real.layout(), actor_->scale,
                block.transitions().data());
    FillNormal(random, block.noise().size(), block.noise().data());
    block.Run(static_cast<float>(settings_.discount), heat);
  });
  for (std::size_t k = 0; k < optimizers_.size(); ++k) {
    optimizers_[k].GatherAndApply(passes_[k], settings_.learning_rate, 0, team);
  }

  SacSums sums;
  for (const auto& block : blocks_) sums += block->sums();
  const std::array<float, kVector> surplus_entropy{
      static_cast<float>(-sums.log_density / sums.count - settings_.target_entropy)};
  ApplyAdam(MakeAdamStep(updates_, settings_.learning_rate, 0, 0.9, 0.999), surplus_entropy.data(),
            kVector, heat_.mean.data(), heat_.square.data(), heat_.logarithm.data());
  return sums;
}

}  // namespace farstep::internal
