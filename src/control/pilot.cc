#include "control/pilot.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "control/settings.h"

namespace farstep::internal {
namespace {

Controller MakeController(const System& system, const std::optional<Model>& model,
                          ControllerOptions options, const ControlInputs& inputs) {
  const SystemInfo& info = system.info();
  const Schema& schema = model ? model->schema() : info.schema;
  static_cast<void>(MatchSystem(schema, info.schema));
  Cost cost{.function = inputs.cost};
  if (!HasCost(options, inputs, schema)) {
    if (system.equations() == nullptr && std::ranges::count(schema.output, "reward") > 0) {
      options.reward = "reward";
    } else {
      cost.system = &system;
    }
  }
  if (!model) return {system, options, cost};
  return {*model, WithSystemDefaults(options, info, schema), cost};
}

}  // namespace

bool HasCost(const ControllerOptions& options, const ControlInputs& inputs, const Schema& schema) {
  const auto is_target = [&](const auto& series) { return !IsDisturbance(schema, series.first); };
  return !options.target.empty() || !options.weight.empty() || !options.reward.empty() ||
         inputs.cost || std::ranges::any_of(inputs.reference, is_target);
}

void Append(Dataset logs, Dataset& all) {
  all.schema = std::move(logs.schema);
  logs.episodes.front().name = std::to_string(all.episodes.size());
  all.episodes.push_back(std::move(logs.episodes.front()));
}

Pilot::Pilot(System& system, const std::optional<Model>& model, const ControllerOptions& options,
             const ControlInputs& inputs)
    : system_(system),
      reference_(inputs.reference),
      controller_(MakeController(system, model, options, inputs)),
      map_(MatchSystem(controller_.schema(), system.info().schema)),
      observation_(map_.states.size()) {
  for (const std::string& name : controller_.schema().disturbance) {
    if (reference_.contains(name)) continue;
    throw std::invalid_argument(fmt::format(
        "The model has the disturbance \"{}\". Give its values as a column of the reference.",
        name));
  }
  for (const auto& [name, values] : reference_) {
    if (IsDisturbance(controller_.schema(), name)) {
      controller_.SetDisturbance(name, values);
    } else {
      controller_.SetTarget(name, values);
    }
  }
}

Dataset Pilot::Run(std::uint64_t seed, int steps, const Watch& watch) {
  controller_.Reset();
  row_ = 0;
  in_flight_.clear();
  for (int row = 0; row < controller_.options().delay; ++row) {
    for (const std::string& name : controller_.actions())
      in_flight_.push_back(controller_.options().fallback.at(name));
  }
  const auto policy = [&](std::span<const double> state, std::span<double> action) {
    Command(state, action, watch);
  };
  return Simulate(system_, {.episodes = 1, .steps = steps, .seed = seed, .policy = policy});
}

void Pilot::Command(std::span<const double> state, std::span<double> action, const Watch& watch) {
  for (std::size_t c = 0; c < observation_.size(); ++c) observation_[c] = state[map_.states[c]];
  const auto began = std::chrono::steady_clock::now();
  const Decision decision = controller_.Act(observation_);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

  in_flight_.insert(in_flight_.end(), decision.action.begin(), decision.action.end());
  const Schema& schema = controller_.schema();
  for (std::size_t c = 0; c < schema.action.size(); ++c) {
    if (IsDisturbance(schema, schema.action[c])) {
      action[map_.actions[c]] = ValueAt(reference_.at(schema.action[c]), row_);
    } else {
      action[map_.actions[c]] = in_flight_.front();
      in_flight_.pop_front();
    }
  }
  const std::span<const double> exact = system_.true_state();
  watch({row_++, exact.empty() ? state : exact, decision, took.count()});
}

}  // namespace farstep::internal
