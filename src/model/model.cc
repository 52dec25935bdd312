#include "farstep/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "data/checks.h"
#include "model/rollout.h"

namespace farstep {
namespace {

using internal::Ensemble;
using internal::Window;

constexpr std::size_t kDoublesInLine = 8;  // Of the cache.

// Where one window's results go.
struct Destination {
  Forecast* forecast;
  std::size_t window;
  std::size_t output_lag;  // 1 to move each output to the row of the state before it.
};

void CheckSize(const Schema& schema, std::size_t windows, std::size_t horizon) {
  constexpr double kMostValues = 1e9;
  const auto columns = static_cast<double>(schema.state.size() + schema.output.size());
  if (static_cast<double>(windows) * static_cast<double>(horizon) * columns <= kMostValues) return;
  throw std::invalid_argument(
      fmt::format("A forecast of {} steps for {} window(s) is over the limit of {:.0f} values. "
                  "Lower the horizon, or "
                  "forecast fewer windows at a time.",
                  horizon, windows, kMostValues));
}

Forecast EmptyForecast(const Ensemble& ensemble, std::size_t windows, std::size_t horizon,
                       const PredictOptions& options) {
  Forecast forecast{.windows = windows, .horizon = horizon};
  forecast.states.resize(windows * horizon * ensemble.schema.state.size());
  forecast.outputs.resize(windows * horizon * ensemble.schema.output.size(), std::nan(""));
  if (options.bands && options.propagation == Propagation::kExpectation &&
      !ensemble.bands.empty()) {
    for (auto* edge : {&forecast.low, &forecast.high}) edge->resize(forecast.states.size());
  }
  forecast.outside.resize(windows);
  return forecast;
}

// Writes one step of a block of windows into their forecasts.
void StoreStep(const Ensemble& ensemble, const internal::SweepStep& at,
               std::span<const Destination> destinations) {
  const std::size_t n = ensemble.schema.state.size();
  const std::size_t o = ensemble.schema.output.size();
  const std::size_t lanes = at.source.lanes();
  const std::size_t step = at.step;
  const double* states = at.rollout.state();
  for (const auto [forecast, index, lag] : destinations) {
    const double* lane = states++;
    if (step >= forecast->horizon) continue;
    double* state = &forecast->states[(index * forecast->horizon + step) * n];
    for (std::size_t c = 0; c < n; ++c) state[c] = lane[c * lanes];
    // The windows lie too far apart for the processor to foresee the next row of each.
    for (std::size_t c = 0; c < n; c += kDoublesInLine) __builtin_prefetch(state + n + c, 1);
  }
  for (std::size_t l = 0; l < destinations.size() && o > 0; ++l) {
    const auto [forecast, index, lag] = destinations[l];
    if (step < lag || step >= at.source.windows()[l].steps) continue;
    double* outputs = &forecast->outputs[(index * forecast->horizon + step - lag) * o];
    for (std::size_t c = 0; c < o; ++c) outputs[c] = at.rollout.outputs()[c * lanes + l];
  }
}

// Completes a forecast whose states are all stored. The window has `past_rows` of them.
void Finish(const Ensemble& ensemble, const Window& window, std::size_t past_rows,
            const Destination& destination) {
  Forecast& forecast = *destination.forecast;
  const std::size_t n = ensemble.schema.state.size();
  const std::size_t action_count =
      (past_rows - 1 + forecast.horizon) * ensemble.schema.action.size();
  forecast.outside[destination.window] =
      ensemble.FindOutside({window.states, past_rows * n}, {window.actions, action_count});
  const std::size_t first = destination.window * forecast.horizon * n;
  const std::span states(&forecast.states[first], forecast.horizon * n);
  for (std::size_t i = 0; i < states.size() && !ensemble.schema.angles.empty(); i += n)
    ensemble.space().WrapLike(ensemble.lowest, ensemble.highest, &states[i]);
  if (forecast.low.empty()) return;
  ApplyBands(*FindBands(ensemble.bands, past_rows), states, &forecast.low[first],
             &forecast.high[first]);
}

// `windows` start at their first past row, of which the model takes only as many as it uses.
void Fill(const Ensemble& ensemble, std::vector<Window> windows, std::size_t past_rows,
          std::span<const Destination> destinations, const PredictOptions& options) {
  const std::size_t used = std::min(past_rows, ensemble.history() + 1);
  for (Window& window : windows) {
    window.states += (past_rows - used) * ensemble.schema.state.size();
    window.actions += (past_rows - used) * ensemble.schema.action.size();
  }
  internal::Team team(options.threads, options.poll);
  const auto store = [&](const internal::SweepStep& at) {
    const std::span<const Window> block = at.source.windows();
    StoreStep(ensemble, at, destinations.subspan(at.first_window, block.size()));
    for (std::size_t l = 0; l < block.size(); ++l) {
      if (at.step + 1 == block[l].steps)
        Finish(ensemble, block[l], used, destinations[at.first_window + l]);
    }
  };
  Sweep(ensemble, windows, {used, options.propagation, options.seed}, team, store);
}

bool AllFinite(std::span<const double> values) {
  std::size_t finite = 0;
  for (const double value : values) finite += static_cast<std::size_t>(std::isfinite(value));
  return finite == values.size();
}

void CheckArray(const char* name, std::span<const double> values, std::size_t windows,
                std::size_t rows, const std::vector<std::string>& columns) {
  if (values.size() != windows * rows * columns.size()) {
    throw std::invalid_argument(fmt::format(
        "Predict: {} has {} values. Give {} windows of {} rows and {} columns ({}).", name,
        values.size(), windows, rows, columns.size(), internal::ListNames(columns)));
  }
  if (AllFinite(values)) return;
  const std::size_t i =
      std::ranges::find_if(values, [](double v) { return !std::isfinite(v); }) - values.begin();
  throw std::invalid_argument(
      fmt::format("Predict: {} holds {} in window {}, row {}, column \"{}\". Give finite numbers.",
                  name, values[i], i / columns.size() / rows, i / columns.size() % rows,
                  columns[i % columns.size()]));
}

}  // namespace

Model internal::ToModel(Ensemble ensemble) {
  return Model(std::make_shared<Ensemble>(std::move(ensemble)));
}

Model::Model(std::shared_ptr<const Ensemble> ensemble) : ensemble_(std::move(ensemble)) {}

const Schema& Model::schema() const { return ensemble_->schema; }
const std::string& Model::description() const { return ensemble_->description; }
int Model::history() const { return static_cast<int>(ensemble_->history()); }
int Model::horizon() const { return ensemble_->horizon; }

Forecast Model::Predict(const Query& query, const PredictOptions& options) const {
  if (query.past_rows == 0 || query.horizon == 0) {
    throw std::invalid_argument(fmt::format(
        "Predict: there are {} past rows and {} steps ahead. Give at least one of each.",
        query.past_rows, query.horizon));
  }
  CheckSize(schema(), query.windows, query.horizon);
  const std::size_t action_rows = query.past_rows - 1 + query.horizon;
  CheckArray("past_states", query.past_states, query.windows, query.past_rows, schema().state);
  CheckArray("actions", query.actions, query.windows, action_rows, schema().action);
  Forecast forecast = EmptyForecast(*ensemble_, query.windows, query.horizon, options);
  std::vector<Window> windows;
  std::vector<Destination> destinations;
  for (std::size_t w = 0; w < query.windows; ++w) {
    windows.push_back({query.past_states.data() + w * query.past_rows * schema().state.size(),
                       query.actions.data() + w * action_rows * schema().action.size(), nullptr,
                       query.horizon});
    destinations.push_back({&forecast, w, 0});
  }
  Fill(*ensemble_, std::move(windows), query.past_rows, destinations, options);
  return forecast;
}

std::vector<Forecast> Model::Predict(const Dataset& data, std::size_t start, int horizon,
                                     const PredictOptions& options) const {
  if (horizon < 1) {
    throw std::invalid_argument(fmt::format("horizon is {}. Give 1 or more, or all.", horizon));
  }
  Schema needed = schema();
  if (data.schema.output != needed.output) needed.output.clear();
  std::optional<Dataset> copy;
  const Dataset& matched = internal::MatchSchema(data, needed, copy);
  internal::CheckDataset(matched, start + 1, /*outputs=*/false);

  const std::size_t m = needed.action.size();
  if (m == 0 && horizon != kAllSteps) CheckSize(schema(), matched.episodes.size(), horizon);
  std::vector<Forecast> forecasts(matched.episodes.size());
  std::vector<Window> windows;
  std::vector<Destination> destinations;
  for (const Episode& episode : matched.episodes) {
    const std::size_t left = episode.rows - 1 - std::min(start, episode.rows - 1);
    const std::size_t steps = horizon == kAllSteps ? std::max<std::size_t>(left, 1) : horizon;
    // Without actions, nothing in the log limits the horizon.
    if (start >= episode.rows || (steps > left && (m > 0 || horizon == kAllSteps))) {
      throw std::invalid_argument(fmt::format(
          "Episode \"{}\" ({}) has {} rows, but a forecast of {} steps from row {} needs {}. Lower "
          "start or horizon, or add rows with the future actions.",
          episode.name, episode.source, episode.rows, steps, start, start + steps + 1));
    }
    Forecast& forecast = forecasts[windows.size()] = EmptyForecast(*ensemble_, 1, steps, options);
    const bool last_output = !schema().output.empty() &&
                             AllFinite(std::span(episode.actions).subspan((start + steps) * m, m));
    windows.push_back({episode.states.data(), episode.actions.data(), nullptr,
                       steps + static_cast<std::size_t>(last_output)});
    destinations.push_back({&forecast, 0, 1});
  }
  Fill(*ensemble_, std::move(windows), start + 1, destinations, options);
  return forecasts;
}

}  // namespace farstep
