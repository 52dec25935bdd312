#include "farstep/tracker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

#include "model/rollout.h"

namespace farstep {
namespace {

void CheckRow(const char* kind, std::span<const double> row,
              const std::vector<std::string>& names) {
  if (row.size() != names.size()) {
    throw std::invalid_argument(fmt::format("Tracker: the {} has {} values. The model needs {}.",
                                            kind, row.size(), names.size()));
  }
  for (std::size_t c = 0; c < row.size(); ++c) {
    if (std::isfinite(row[c])) continue;
    throw std::invalid_argument(
        fmt::format("Tracker: the {} \"{}\" is {}. Give a finite number.", kind, names[c], row[c]));
  }
}

}  // namespace

struct Tracker::Impl {
  enum class Phase { kEmpty, kObserved, kStepped };

  explicit Impl(Model tracked)
      : model(std::move(tracked)),
        rollout(model.ensemble(), 1),
        state(model.schema().state.size()) {}

  void Publish() {
    const internal::Ensemble& ensemble = model.ensemble();
    std::copy_n(rollout.state(), state.size(), state.begin());
    ensemble.space().WrapLike(ensemble.lowest, ensemble.highest, state.data());
  }

  Model model;
  internal::Rollout rollout;
  std::vector<double> state;
  Phase phase = Phase::kEmpty;
};

Tracker::Tracker(const Model& model) : impl_(std::make_unique<Impl>(model)) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

void Tracker::Reset() { impl_->phase = Impl::Phase::kEmpty; }

void Tracker::Observe(std::span<const double> state) {
  CheckRow("state", state, impl_->model.schema().state);
  if (impl_->phase == Impl::Phase::kObserved) {
    throw std::invalid_argument("Tracker: this row was observed already. Step or reset first.");
  }
  // An estimate that has diverged would stay so for good.
  if (impl_->phase == Impl::Phase::kStepped &&
      std::ranges::all_of(impl_->state, [](double value) { return std::isfinite(value); })) {
    impl_->rollout.Correct(state.data());
  } else {
    impl_->rollout.Start(state.data());
  }
  impl_->phase = Impl::Phase::kObserved;
  impl_->rollout.Average();
  impl_->Publish();
}

void Tracker::Step(std::span<const double> action) {
  CheckRow("action", action, impl_->model.schema().action);
  if (impl_->phase == Impl::Phase::kEmpty) {
    throw std::invalid_argument("Tracker: there is no state to step from. Observe one first.");
  }
  // The members are merged only once it is clear that no observation follows their step.
  if (impl_->phase == Impl::Phase::kStepped) impl_->rollout.Propagate();
  impl_->rollout.Step(action.data());
  impl_->phase = Impl::Phase::kStepped;
  impl_->rollout.Average();
  impl_->Publish();
}

std::span<const double> Tracker::state() const { return impl_->state; }

std::span<const double> Tracker::outputs() const {
  return {impl_->rollout.outputs(), impl_->model.schema().output.size()};
}

}  // namespace farstep
