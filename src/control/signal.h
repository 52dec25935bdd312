// A target or a disturbance over the coming steps.
#ifndef FARSTEP_CONTROL_SIGNAL_H_
#define FARSTEP_CONTROL_SIGNAL_H_

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace farstep::internal {

// The last value is held.
inline double ValueAt(std::span<const double> series, std::size_t row) {
  return series[std::min(row, series.size() - 1)];
}

class Signal {
 public:
  // Up to `room` values can be set without allocating.
  explicit Signal(std::size_t room) : values_(room) {}

  void Set(std::span<const double> values) {
    values_.resize(std::max(values_.size(), values.size()));
    std::ranges::copy(values, values_.begin());
    size_ = values.size();
    Rewind();
  }
  void Rewind() { now_ = 0; }
  void Advance() { ++now_; }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] double operator[](std::size_t ahead) const {
    return ValueAt({values_.data(), size_}, now_ + ahead);
  }

 private:
  std::vector<double> values_;
  std::size_t size_ = 0;
  std::size_t now_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_SIGNAL_H_
