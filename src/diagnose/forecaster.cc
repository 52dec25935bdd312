#include "diagnose/forecaster.h"

#include <algorithm>

#include "model/rollout.h"

namespace farstep::internal {
namespace {

Paths RunModel(const Ensemble& model, std::span<const Window> windows, std::size_t steps) {
  Paths paths(steps, Dense(windows.size(), model.space().size()));
  Team team(1);
  Sweep(model, windows, {model.history() + 1}, team, [&](const SweepStep& at) {
    for (std::size_t c = 0; c < model.space().size(); ++c) {
      std::copy_n(at.rollout.state() + c * at.source.lanes(), at.source.windows().size(),
                  &paths[at.step](at.first_window, c));
    }
  });
  return paths;
}

}  // namespace

Forecaster::Forecaster(const Surrogate& surrogate)
    : past(surrogate.terms().past()),
      run([&surrogate](std::span<const Window> windows, std::size_t steps) {
        return surrogate.Forecast(windows, {surrogate.terms().past(), steps});
      }) {}

Forecaster::Forecaster(const Ensemble& model)
    : past(model.history()), run(std::bind_front(RunModel, std::cref(model))) {}

}  // namespace farstep::internal
