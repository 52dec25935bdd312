#include "control/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "control/checks.h"
#include "kernels/buffer.h"

namespace farstep::internal {
namespace {

constexpr int kLongestHorizon = 10'000;
constexpr int kLongestDefaultHorizon = 50;
constexpr int kShortestDefaultHorizon = 10;
// As in PETS (Chua et al., 2018).
constexpr int kUsualHorizon = 30;
constexpr int kSampledParticles = 20;

void CheckNumber(const char* option, const std::optional<double>& value, bool zero_allowed) {
  if (!value || (std::isfinite(*value) && (*value > 0 || (zero_allowed && *value == 0)))) return;
  throw std::invalid_argument(fmt::format("{} is {}. Give a number {}.", option, *value,
                                          zero_allowed ? "that is not negative" : "above 0"));
}

int Horizon(const ControllerOptions& options, const Schema& schema, int usual) {
  if (!options.horizon_seconds) return options.horizon.value_or(usual);
  CheckNumber("horizon_seconds", options.horizon_seconds, false);
  if (options.horizon) throw std::invalid_argument("Give horizon or horizon_seconds, not both.");
  if (!schema.step) {
    throw std::invalid_argument(
        "horizon_seconds needs the time between rows, which is not known. Give horizon, in steps.");
  }
  return static_cast<int>(std::clamp(std::round(*options.horizon_seconds / *schema.step), 1., 1e9));
}

// Gives the value of "*" to each action that is not named.
void SpreadOverActions(const Schema& schema, ControllerOptions& options) {
  for (ByColumn* values :
       {&options.action_low, &options.action_high, &options.action_rate, &options.fallback}) {
    const auto all = values->extract("*");
    for (const std::string& name : schema.action) {
      if (all && !IsDisturbance(schema, name)) values->emplace(name, all.mapped());
    }
  }
}

void FillPlanner(Settings& settings, int usual_horizon, int members) {
  ControllerOptions& options = settings.options;
  const auto fill = [](const char* name, std::optional<int>& option, int usual, int least,
                       int most) {
    option = static_cast<int>(CheckCount(name, option.value_or(usual), least, most));
  };
  options.horizon = Horizon(options, settings.schema, usual_horizon);
  options.horizon_seconds.reset();
  CheckCount("horizon", *options.horizon, 1, kLongestHorizon);
  CheckCount("delay", options.delay, 0, kLongestHorizon);
  fill("knots", options.knots, 8, 1, kLongestHorizon);
  options.knots = std::min(options.knots, options.horizon);
  fill("samples", options.samples, 128, 1, 1'000'000);
  options.samples = static_cast<int>(Padded(*options.samples));
  fill("iterations", options.iterations, 3, 1, 1000);
  fill("elites", options.elites, std::max(*options.samples / 32, 2), 1, *options.samples);
  const bool sampled = options.propagation != Propagation::kExpectation;
  fill("particles", options.particles, sampled ? kSampledParticles : 2, 1, 1000);
  if (!sampled) options.particles = std::min(*options.particles, members);

  CheckNumber("temperature", options.temperature, false);
  CheckNumber("exploration", options.exploration, false);
  CheckNumber("caution", options.caution, true);
  CheckNumber("deadline", options.deadline, false);
  options.temperature = options.temperature.value_or(0.01);
  options.exploration = options.exploration.value_or(1);
  options.caution = options.caution.value_or(1);
}

// `low` and `high` are the default bounds of each of the schema's actions.
void FillActuators(Settings& settings, const double* low, const double* high) {
  const Schema& schema = settings.schema;
  ControllerOptions& options = settings.options;
  SpreadOverActions(schema, options);
  for (std::size_t c = 0; c < schema.action.size(); ++c) {
    const std::string& name = schema.action[c];
    if (IsDisturbance(schema, name)) continue;
    Actuator actuator{c, options.action_low.emplace(name, low[c]).first->second,
                      options.action_high.emplace(name, high[c]).first->second,
                      options.action_rate.contains(name) ? options.action_rate.at(name)
                                                         : std::numeric_limits<double>::infinity()};
    if (!(actuator.low <= actuator.high && std::isfinite(actuator.high - actuator.low))) {
      throw std::invalid_argument(
          fmt::format("The bounds of \"{}\" are {} to {}. Give a finite action_low, and a finite "
                      "action_high that is no lower.",
                      name, actuator.low, actuator.high));
    }
    if (!(actuator.rate > 0)) {
      throw std::invalid_argument(fmt::format(
          "The action_rate of \"{}\" is {}. Give a number above 0.", name, actuator.rate));
    }
    actuator.fallback =
        options.fallback.emplace(name, std::clamp(0.0, actuator.low, actuator.high)).first->second;
    CheckFinite("fallback", name, {&actuator.fallback, 1});
    settings.actuators.push_back(actuator);
    settings.actuator_names.push_back(name);
  }
  if (settings.actuators.empty()) {
    throw std::invalid_argument("There is no action to choose. Fit a model that has an action.");
  }
  for (const auto& [option, values] : {std::pair("action_low", &options.action_low),
                                       {"action_high", &options.action_high},
                                       {"action_rate", &options.action_rate},
                                       {"fallback", &options.fallback}}) {
    for (const auto& [name, value] : *values) PlaceOf(settings.actuator_names, name, option);
  }
}

}  // namespace

Settings::Settings(const Ensemble& model, ControllerOptions given)
    : schema(model.schema), options(std::move(given)) {
  FillPlanner(*this, std::clamp(model.horizon, kShortestDefaultHorizon, kLongestDefaultHorizon),
              static_cast<int>(model.members.size()));
  FillActuators(*this, model.lowest.data() + schema.state.size(),
                model.highest.data() + schema.state.size());
}

Settings::Settings(const SystemInfo& system, ControllerOptions given)
    : schema(system.schema), options(WithSystemDefaults(std::move(given), system, system.schema)) {
  schema.output.clear();
  options.propagation = Propagation::kExpectation;
  FillPlanner(*this, kUsualHorizon, 1);
  FillActuators(*this, system.action_low.data(), system.action_high.data());
}

ControllerOptions WithSystemDefaults(ControllerOptions options, const SystemInfo& system,
                                     const Schema& model) {
  SpreadOverActions(model, options);
  for (std::size_t c = 0; c < system.schema.action.size(); ++c) {
    const std::string& name = system.schema.action[c];
    if (IsDisturbance(model, name)) continue;
    if (std::isfinite(system.action_low[c])) options.action_low.emplace(name, system.action_low[c]);
    if (std::isfinite(system.action_high[c]))
      options.action_high.emplace(name, system.action_high[c]);
  }
  if (options.horizon || options.horizon_seconds) return options;
  if (system.plan_seconds && system.schema.step) {
    options.horizon_seconds = system.plan_seconds;
  } else {
    options.horizon = kUsualHorizon;
  }
  return options;
}

}  // namespace farstep::internal
