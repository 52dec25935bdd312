#include "rl/outcomes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "data/statistics.h"
#include "nn/optimizer.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kBatch = 6 * kVector;
// Terminations are rare, so they get a fixed share of each batch. In doubt, a rollout then ends.
constexpr std::size_t kTerminationsInBatch = kBatch / 8;
constexpr double kRate = 3e-3;

Network Fresh(std::size_t inputs, int width, Random random) {
  Network network(
      {.inputs = inputs, .hidden = {width, width}, .outputs = 1, .activation = Activation::kSilu});
  network.Randomize(random, 1);
  return network;
}

struct Regression {
  const ReplayBuffer& real;
  const InputScale& scale;
  std::size_t updates;
  const Monitor& monitor;

  // The inputs start at `input_row` of a transition, and slope(output, transition) is the
  // derivative of the loss.
  template <class Slope>
  void Fit(Network& network, std::size_t input_row, const std::vector<const float*>& favoured,
           Random random, const Slope& slope) const {
    Team alone(1);
    ForwardPass forward(network, kBatch, 1);
    BackwardPass backward(forward, 1);
    const std::array<const BackwardPass*, 1> passes{&backward};
    NetworkOptimizer optimizer(network, Optimizer::kAdam);
    Floats block(real.layout().width() * kBatch);
    std::array<const float*, kBatch> rows{};
    for (std::size_t update = 0; update < updates && !monitor.stopped(); ++update) {
      for (std::size_t l = 0; l < kBatch; ++l) {
        const bool favour = l < kTerminationsInBatch && !favoured.empty();
        rows[l] = favour ? favoured[random.Below(favoured.size())] : real.Sample(random);
      }
      GatherBlock(rows, real.layout(), scale, block.data());
      std::copy_n(&block[input_row * kBatch], network.shape().inputs * kBatch, forward.inputs(0));
      const float* outputs = forward.Run(0);
      for (std::size_t l = 0; l < kBatch; ++l) {
        backward.output_gradient()[l] = slope(outputs[l], rows[l]) / kBatch;
      }
      backward.Reset();
      backward.Run(0, 0);
      const double left = 1 - static_cast<double>(update) / static_cast<double>(updates);
      optimizer.GatherAndApply(passes, kRate * left, 0, alone);
    }
  }
};

}  // namespace

Outcomes::Outcomes(RowLayout layout, Random random)
    : layout_(layout),
      reward_(Fresh(layout.reward(), 96, random.Fork(0))),
      ending_(Fresh(layout.features, 64, random.Fork(1))) {}

void Outcomes::Train(const ReplayBuffer& real, const InputScale& scale, std::size_t updates,
                     Random random, Team& team, const Monitor& monitor) {
  Moments rewards;
  std::vector<const float*> terminations;
  for (std::size_t k = 0; k < real.size(); ++k) {
    rewards.Add(real[k][layout_.reward()]);
    if (real[k][layout_.continues()] == 0) terminations.push_back(real[k]);
  }
  seen_ = {static_cast<float>(rewards.mean()), static_cast<float>(rewards.deviation()),
           static_cast<float>(rewards.lowest()), static_cast<float>(rewards.highest()),
           terminations.size()};
  const Regression regression{real, scale, updates, monitor};
  team.For(2, [&](std::size_t task, std::size_t /*worker*/) {
    if (task == 0 && seen_.reward_deviation > 0) {
      regression.Fit(reward_, 0, {}, random.Fork(0), [&](float output, const float* row) {
        return output - (row[layout_.reward()] - seen_.mean_reward) / seen_.reward_deviation;
      });
    } else if (task == 1 && !terminations.empty()) {
      regression.Fit(ending_, layout_.next(), terminations, random.Fork(1),
                     [&](float output, const float* row) {
                       return 1 / (1 + std::exp(-output)) - (1 - row[layout_.continues()]);
                     });
    }
  });
}

OutcomePass::OutcomePass(const Outcomes& outcomes, std::size_t lanes)
    : outcomes_(&outcomes),
      lanes_(lanes),
      reward_(outcomes.reward_, lanes),
      ending_(outcomes.ending_, lanes) {}

void OutcomePass::Run(const float* block, float* rewards, float* continues) {
  const RowLayout& layout = outcomes_->layout_;
  const Outcomes::Seen& seen = outcomes_->seen_;
  std::copy_n(block, layout.reward() * lanes_, reward_.inputs(0));
  const float* outputs = reward_.Run(0);
  std::transform(outputs, outputs + lanes_, rewards, [&](float output) {
    return std::clamp(seen.mean_reward + seen.reward_deviation * output, seen.lowest_reward,
                      seen.highest_reward);
  });
  std::fill_n(continues, lanes_, 1.0F);
  if (seen.terminations == 0) return;
  std::copy_n(block + layout.next() * lanes_, layout.features * lanes_, ending_.inputs(0));
  const float* logits = ending_.Run(0);
  for (std::size_t l = 0; l < lanes_; ++l) continues[l] = logits[l] > 0 ? 0 : 1;
}

}  // namespace farstep::internal
