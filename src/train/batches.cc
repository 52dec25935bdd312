#include "train/batches.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace farstep::internal {
namespace {

constexpr std::array kCycle{Past::kFull, Past::kNextLink, Past::kFull, Past::kShort};
constexpr std::size_t kLinks = 24;

}  // namespace

Batches::Batches(WindowIndex index, std::size_t batch_size, std::size_t history, Random random)
    : index_(std::move(index)),
      sampler_(index_.size(), random.Fork(0)),
      random_(random),
      history_(history),
      chain_(batch_size),
      windows_(batch_size) {}

Past Batches::AdvanceChain() {
  std::size_t going = 0;
  for (std::size_t& link : chain_) {
    const std::size_t next = link + history_;
    const bool follows = next < index_.size() && index_[next].episode == index_[link].episode &&
                         index_[next].row == index_[link].row + history_;
    link = follows ? next : index_.size();
    going += follows ? 1 : 0;
  }
  if (links_left_ > 0 && 2 * going > chain_.size()) {
    --links_left_;
    return Past::kNextLink;
  }
  links_left_ = kLinks;
  for (std::size_t& link : chain_) link = sampler_.Next();
  return Past::kFirstLink;
}

Batch Batches::Next(std::size_t steps) {
  Batch batch{windows_, history_ > 0 ? kCycle.at(drawn_++ % kCycle.size()) : Past::kFull,
              history_ + 1};
  const bool chained = batch.past == Past::kNextLink;
  if (chained) batch.past = AdvanceChain();
  if (batch.past == Past::kShort) {
    // Evenly on a log scale, with extra weight on a single row.
    batch.past_rows =
        static_cast<std::size_t>(std::pow(history_ + 1, std::max(0.0, random_.Uniform(-0.2, 1))));
  }
  for (std::size_t k = 0; k < windows_.size(); ++k) {
    const std::size_t index = chained ? chain_[k] : sampler_.Next();
    windows_[k] = index_[index % index_.size()];
    windows_[k].steps = index < index_.size() ? std::min(windows_[k].steps, steps) : 0;
  }
  return batch;
}

}  // namespace farstep::internal
