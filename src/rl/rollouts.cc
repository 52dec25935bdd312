#include "rl/rollouts.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace farstep::internal {

void RolloutSums::operator+=(const RolloutSums& other) {
  rollouts += other.rollouts;
  steps += other.steps;
  reward += other.reward;
  diverged += other.diverged;
}

RolloutBlock::RolloutBlock(const World& world, const Actor& actor, const WindowIndex& starts,
                           double penalty)
    : actor_(&actor),
      starts_(&starts),
      history_(world.model.history()),
      penalty_(static_cast<float>(penalty)),
      layout_(LayoutOf(actor)),
      model_(world.model, world.innovation, kLanes, penalty > 0),
      pass_(actor, kLanes),
      outcomes_(world.outcomes, kLanes),
      windows_(kLanes),
      block_(layout_.width() * kLanes),
      standardized_(block_) {}

// Lanes filter equally many rows, so the first draw decides how many, and the others are drawn
// until they agree. Every real row is still as likely as any other.
void RolloutBlock::Start(Random& random) {
  std::size_t past = 0;
  for (std::size_t l = 0; l < kLanes;) {
    Window window = (*starts_)[random.Below(starts_->size())];
    if (l == 0) past = std::min(window.row, history_);
    if (past != std::min(window.row, history_)) continue;
    window.states -= past * actor_->scale.space.size();
    window.actions -= past * layout_.actions;
    windows_[l++] = window;
  }
  model_.Start(windows_, past + 1);
  actor_->scale.Features(model_.seen(), Row(layout_.next()), kLanes);
}

void RolloutBlock::Step(Random& random) {
  std::copy_n(Row(layout_.next()), layout_.features * kLanes, Row(layout_.state()));
  pass_.Run(Row(layout_.state()), &random);
  std::copy_n(pass_.unit_actions(), layout_.actions * kLanes, Row(0));
  model_.Step(pass_.actions().data(), random);
  actor_->scale.Features(model_.seen(), Row(layout_.next()), kLanes);
  std::ranges::copy(block_, standardized_.begin());
  StandardizeBlock(layout_, actor_->scale, standardized_.data(), kLanes);
  float* rewards = Row(layout_.reward());
  outcomes_.Run(standardized_.data(), rewards, Row(layout_.continues()));
  for (std::size_t l = 0; l < kLanes; ++l) rewards[l] -= penalty_ * model_.uncertainty()[l];
}

RolloutSums RolloutBlock::Run(std::size_t count, std::size_t length, Random random,
                              std::vector<float>& rows) {
  RolloutSums sums{.rollouts = static_cast<double>(count)};
  std::array<bool, kLanes> running{};
  std::fill_n(running.begin(), count, true);
  Start(random);
  for (std::size_t step = 0; step < length && std::ranges::count(running, true) > 0; ++step) {
    Step(random);
    for (std::size_t l = 0; l < count; ++l) {
      if (!running[l]) continue;
      for (std::size_t c = 0; c < layout_.width(); ++c) rows.push_back(Row(c)[l]);
      const auto row = std::span(rows).last(layout_.width());
      if (!std::ranges::all_of(row, [](float value) { return std::isfinite(value); })) {
        rows.resize(rows.size() - row.size());
        running[l] = false;
        ++sums.diverged;
        continue;
      }
      ++sums.steps;
      sums.reward += row[layout_.reward()];
      running[l] = row[layout_.continues()] > 0;
      for (std::size_t c = layout_.next(); c < layout_.reward(); ++c) {
        if (std::abs(standardized_[c * kLanes + l]) >= kInputBound) running[l] = false;
      }
    }
  }
  return sums;
}

ImaginedData::ImaginedData(RowLayout layout, std::size_t most_in_round, std::size_t kept_rounds)
    : buffer_(layout, most_in_round * kept_rounds), kept_rounds_(kept_rounds) {}

void ImaginedData::BeginRound() {
  if (round_sizes_.size() == kept_rounds_) {
    buffer_.DropOldest(round_sizes_.front());
    round_sizes_.erase(round_sizes_.begin());
  }
  round_sizes_.push_back(0);
  rollouts_in_round_ = 0;
}

void ImaginedData::Extend(std::span<RolloutBlock> by_worker, std::size_t rollouts,
                          std::size_t length, const Random& random, Team& team,
                          RolloutSums& total) {
  constexpr std::size_t kBlocksForWorker = 8;
  constexpr std::size_t kLanes = RolloutBlock::kLanes;
  const std::size_t first = rollouts_in_round_;
  const std::size_t count = std::min(rollouts - first, kBlocksForWorker * team.size() * kLanes);
  std::vector<std::vector<float>> rows(CeilDivide(count, kLanes));
  std::vector<RolloutSums> sums(rows.size());
  team.For(rows.size(), [&](std::size_t k, std::size_t worker) {
    sums[k] = by_worker[worker].Run(std::min(kLanes, count - k * kLanes), length,
                                    random.Fork(first + k * kLanes), rows[k]);
  });
  const std::size_t width = buffer_.layout().width();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    for (std::size_t at = 0; at < rows[k].size(); at += width, ++round_sizes_.back()) {
      std::copy_n(&rows[k][at], width, buffer_.Append());
    }
    total += sums[k];
  }
  rollouts_in_round_ += count;
}

}  // namespace farstep::internal
