#include "evaluate/closed_loop.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace farstep::internal {

std::vector<std::vector<double>> CloseLoop(const Ensemble& ensemble, const Segments& segments,
                                           std::span<const Feedback> controllers,
                                           const SweepOptions& options, Team& team,
                                           std::span<Window> windows) {
  const std::size_t n = ensemble.schema.state.size();
  const std::size_t m = ensemble.schema.action.size();
  const std::size_t past = options.past_rows - 1;
  std::vector<std::vector<double>> actions(windows.size());
  std::vector<Feedback> running(windows.size());

  // By episode, the windows by their current row.
  std::map<const Episode*, std::multimap<std::size_t, std::size_t>> starts;
  for (std::size_t w = 0; w < windows.size(); ++w) {
    Window& window = windows[w];
    starts[window.episode].emplace(window.row + past, w);
    actions[w].assign(window.actions, window.actions + (past + window.steps) * m);
    window.actions = actions[w].data();
  }
  std::vector<double> action(m);
  for (std::size_t e = 0; e < segments.size(); ++e) {
    Feedback controller = controllers[e];
    std::size_t shown = 0;
    for (const auto& [row, w] : starts[segments[e].episode]) {
      for (; shown <= row; ++shown) controller({segments[e].states(shown), n}, action);
      std::ranges::copy(action, actions[w].begin() + past * m);
      running[w] = controller;
    }
  }

  // The sweep reads a step's action only after it has visited the step before.
  Sweep(ensemble, windows, options, team, [&](const SweepStep& at) {
    std::vector<double> state(n);
    for (std::size_t l = 0; l < at.source.windows().size(); ++l) {
      const std::size_t w = at.first_window + l;
      if (at.step + 1 >= windows[w].steps) continue;
      for (std::size_t c = 0; c < n; ++c) state[c] = at.rollout.state()[c * at.source.lanes() + l];
      if (!std::ranges::all_of(state, [](double value) { return std::isfinite(value); })) continue;
      ensemble.space().WrapLike(ensemble.lowest, ensemble.highest, state.data());
      running[w](state, std::span(actions[w]).subspan((past + at.step + 1) * m, m));
    }
  });
  return actions;
}

}  // namespace farstep::internal
