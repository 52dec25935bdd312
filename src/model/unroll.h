// The one unroll, behind training, scoring, prediction and planning.
#ifndef FARSTEP_MODEL_UNROLL_H_
#define FARSTEP_MODEL_UNROLL_H_

#include <algorithm>
#include <cstddef>
#include <span>

#include "data/windows.h"
#include "kernels/buffer.h"
#include "model/dynamics.h"

namespace farstep::internal {

// Reads rows of a block of windows as [columns][lanes]. Each result is valid until the next call
// for the same kind of column. Spare lanes repeat the last window, and a window that has ended
// repeats its last row.
class LogSource {
 public:
  LogSource(const Dynamics& dynamics, std::size_t lanes)
      : lanes_(lanes),
        states_(dynamics.space.size() * lanes),
        actions_(dynamics.actions * lanes),
        outputs_(dynamics.outputs * lanes) {}

  void Reset(std::span<const Window> windows, std::size_t past_rows) {
    windows_ = windows;
    past_rows_ = past_rows;
  }
  [[nodiscard]] std::span<const Window> windows() const { return windows_; }
  [[nodiscard]] std::size_t past_rows() const { return past_rows_; }
  [[nodiscard]] std::size_t lanes() const { return lanes_; }

  const double* States(std::size_t row) { return Gather(&Window::states, row, 1, states_); }
  const double* Actions(std::size_t row) { return Gather(&Window::actions, row, 2, actions_); }
  const double* Outputs(std::size_t row) { return Gather(&Window::outputs, row, 2, outputs_); }

 private:
  const double* Gather(const double* Window::* array, std::size_t row, std::size_t short_by,
                       Doubles& block) const {
    const std::size_t lanes = lanes_;
    const std::size_t width = block.size() / lanes;
    for (std::size_t l = 0; l < lanes && width > 0; ++l) {
      const Window& window = windows_[std::min(l, windows_.size() - 1)];
      const double* from =
          window.*array + std::min(row, past_rows_ + window.steps - short_by) * width;
      for (std::size_t c = 0; c < width; ++c) block[c * lanes + l] = from[c];
    }
    return block.data();
  }

  std::size_t lanes_;
  std::span<const Window> windows_;
  std::size_t past_rows_ = 1;
  Doubles states_;
  Doubles actions_;
  Doubles outputs_;
};

// Steps under the source's actions from row `now` on, and calls sink(j) after step j, from 0.
template <class Runner, class Source, class Sink>
void RunFree(Runner& runner, Source& source, std::size_t now, std::size_t steps, const Sink& sink) {
  for (std::size_t j = 0; j < steps; ++j) {
    runner.Step(source.Actions(now + j));
    sink(j);
  }
}

// Filters the source's past rows, and then runs free. States after the past rows are not read.
template <class Runner, class Source, class Sink>
void Unroll(Runner& runner, Source& source, std::size_t steps, const Sink& sink) {
  const std::size_t now = source.past_rows() - 1;
  runner.Start(source.States(0));
  for (std::size_t row = 0; row < now; ++row) {
    runner.Step(source.Actions(row));
    runner.Correct(source.States(row + 1));
  }
  RunFree(runner, source, now, steps, sink);
}

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_UNROLL_H_
