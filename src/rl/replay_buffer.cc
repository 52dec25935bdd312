#include "rl/replay_buffer.h"

namespace farstep::internal {

ReplayBuffer::ReplayBuffer(RowLayout layout, std::size_t capacity)
    : layout_(layout), capacity_(capacity) {
  rows_.reserve(capacity * layout.width());
}

float* ReplayBuffer::Append() {
  if (size_ == capacity_) DropOldest(1);
  const std::size_t offset = Offset(size_++);
  if (offset == rows_.size()) rows_.resize(offset + layout_.width());
  return &rows_[offset];
}

void ReplayBuffer::DropOldest(std::size_t count) {
  size_ -= count;
  first_ = size_ > 0 ? (first_ + count) % capacity_ : 0;
}

void StandardizeBlock(const RowLayout& layout, const InputScale& scale, float* block,
                      std::size_t lanes) {
  for (const std::size_t row : {layout.state(), layout.next()}) {
    scale.Standardize(block + row * lanes, block + row * lanes, lanes);
  }
}

void GatherBlock(std::span<const float* const> rows, const RowLayout& layout,
                 const InputScale& scale, float* block) {
  const std::size_t lanes = rows.size();
  const std::size_t width = layout.width();
  for (const float* row : rows) {
    __builtin_prefetch(row);
    __builtin_prefetch(row + width - 1);
  }
  for (std::size_t l = 0; l < lanes; ++l) {
    for (std::size_t c = 0; c < width; ++c) block[c * lanes + l] = rows[l][c];
  }
  StandardizeBlock(layout, scale, block, lanes);
}

}  // namespace farstep::internal
