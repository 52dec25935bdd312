// Transitions as the networks learn from them.
#ifndef FARSTEP_RL_REPLAY_BUFFER_H_
#define FARSTEP_RL_REPLAY_BUFFER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/archive.h"
#include "rl/actor.h"

namespace farstep::internal {

// A transition is one row of floats, complete in itself, so that none can join two episodes:
//
//   [unit action | state's features | next state's features | reward | continues]
//
// `continues` is 0 where the episode terminated, and 1 elsewhere, a time-out included.
struct RowLayout {
  std::size_t actions;
  std::size_t features;

  [[nodiscard]] std::size_t state() const { return actions; }
  [[nodiscard]] std::size_t next() const { return actions + features; }
  [[nodiscard]] std::size_t reward() const { return actions + 2 * features; }
  [[nodiscard]] std::size_t continues() const { return reward() + 1; }
  [[nodiscard]] std::size_t width() const { return reward() + 2; }
};

[[nodiscard]] inline RowLayout LayoutOf(const Actor& actor) {
  return {actor.low.size(), actor.scale.origin.size()};
}

// A ring of the newest transitions. Memory is touched only as it fills.
class ReplayBuffer {
 public:
  ReplayBuffer(RowLayout layout, std::size_t capacity);

  [[nodiscard]] const RowLayout& layout() const { return layout_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  // From the oldest.
  [[nodiscard]] const float* operator[](std::size_t index) const { return &rows_[Offset(index)]; }
  [[nodiscard]] const float* Sample(Random& random) const { return (*this)[random.Below(size_)]; }

  // A row to fill, in place of the oldest if the ring is full.
  float* Append();
  void DropOldest(std::size_t count);

  template <class Archive>
  void Transfer(Archive& archive) {
    std::uint64_t count = size_;
    archive.Plain(count);
    Require(count <= capacity_, "a buffer is too large");
    if (Archive::kReads) DropOldest(size_);
    for (std::size_t k = 0; k < count; ++k) {
      archive.Plain(Archive::kReads ? Append() : &rows_[Offset(k)], layout_.width());
    }
  }

 private:
  [[nodiscard]] std::size_t Offset(std::size_t index) const {
    const std::size_t slot = first_ + index;
    return (slot < capacity_ ? slot : slot - capacity_) * layout_.width();
  }

  RowLayout layout_;
  std::size_t capacity_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  std::vector<float> rows_;
};

// Standardises both states of a block of [width][lanes] in place.
void StandardizeBlock(const RowLayout& layout, const InputScale& scale, float* block,
                      std::size_t lanes);

// Writes the rows as such a block, a row to a lane.
void GatherBlock(std::span<const float* const> rows, const RowLayout& layout,
                 const InputScale& scale, float* block);

}  // namespace farstep::internal

#endif  // FARSTEP_RL_REPLAY_BUFFER_H_
