// Drawing the windows of each update.
#ifndef FARSTEP_TRAIN_BATCHES_H_
#define FARSTEP_TRAIN_BATCHES_H_

#include <cstddef>
#include <span>
#include <vector>

#include "base/random.h"
#include "data/windows.h"

namespace farstep::internal {

// A model with history meets three kinds of past, so it trains on all three.
enum class Past {
  kFull,       // As many rows as its history.
  kShort,      // Fewer, down to one.
  kFirstLink,  // A full past, whose filtered state the next link goes on from.
  kNextLink,   // The rows after the last link's: a filter that has run for long, as in a control
               // loop.
};

struct Batch {
  std::span<const Window> windows;  // A window of 0 steps only fills its place.
  Past past = Past::kFull;
  std::size_t past_rows = 1;
};

class Batches {
 public:
  // `index` has windows of `history + 1` past rows.
  Batches(WindowIndex index, std::size_t batch_size, std::size_t history, Random random);

  // Windows of at most `steps`, valid until the next call.
  Batch Next(std::size_t steps);
  void BreakChain() { links_left_ = 0; }

 private:
  Past AdvanceChain();

  WindowIndex index_;
  EpochSampler sampler_;
  Random random_;
  std::size_t history_;
  std::size_t drawn_ = 0;
  std::size_t links_left_ = 0;
  std::vector<std::size_t> chain_;  // By window: its index, or the index's size once it has ended.
  std::vector<Window> windows_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_BATCHES_H_
