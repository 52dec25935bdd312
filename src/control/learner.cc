#include "control/learner.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "control/checkpoint.h"
#include "control/pilot.h"
#include "control/refit.h"
#include "data/checks.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kEpisodesToStop = 3;
constexpr double kUnbounded = 1e30;

// The model predicts the reward only if the cost needs that.
Schema SchemaToLearn(const System& system, const ControllerOptions& options,
                     const ControlInputs& inputs) {
  Schema schema = system.info().schema;
  const bool named = options.reward == "reward" || options.target.contains("reward") ||
                     options.weight.contains("reward");
  const bool implied = !HasCost(options, inputs, schema) && system.equations() == nullptr;
  schema.output.assign(system.info().rewarded && (named || implied) ? 1 : 0, "reward");
  return schema;
}

// Stands in for the model, so that the controller's options are checked before there is one.
Model Placeholder(const Schema& schema) {
  Ensemble model{.schema = schema, .members = {Dynamics(schema, {})}};
  model.lowest.resize(schema.state.size() + schema.action.size(), -2 * kUnbounded);
  model.highest.resize(model.lowest.size(), 2 * kUnbounded);
  return ToModel(std::move(model));
}

std::string Fingerprint(const Reference& reference) {
  std::uint64_t hash = 0;
  for (const auto& [name, values] : reference) {
    for (const char letter : name) hash = Random::Mix(hash + letter);
    for (const double value : values)
      hash = Random::Mix(hash + std::bit_cast<std::uint64_t>(value));
  }
  return fmt::format("{:x}", hash);
}

class Learner {
 public:
  Learner(System& system, const ControlOptions& options, const ControlInputs& inputs)
      : system_(system),
        options_(options),
        inputs_(inputs),
        schema_(SchemaToLearn(system, options.controller, inputs)),
        team_(options.controller.threads),
        random_episodes_(options.learning.random_episodes) {
    CheckLearnOptions(options.learning);
    limits_ =
        Pilot(system, Placeholder(schema_), options.controller, inputs).controller().options();
    state_.settings = options.settings;
    state_.settings["system"] = system.info().name;
    state_.settings["seed"] = std::to_string(options.controller.seed);
    state_.settings["steps"] = std::to_string(*options.steps);
    state_.settings["random_episodes"] = std::to_string(random_episodes_);
    state_.settings["the reference's checksum"] = Fingerprint(inputs.reference);
    if (inputs.cost) state_.settings["cost"] = "a function";
    if (inputs.checkpoint.empty() || !std::filesystem::exists(inputs.checkpoint)) return;
    state_.logs.schema = system.info().schema;
    state_.logs.schema.output.assign(system.info().rewarded ? 1 : 0, "reward");
    state_.Resume(inputs.checkpoint);
    CheckDataset(state_.logs);
  }

  Model Run(Learning& learning) {
    learning.random_episodes = random_episodes_;
    learning.resumed_episodes = episodes();
    while (episodes() < random_episodes_ + options_.learning.learn_episodes && !Reached()) {
      if (episodes() >= random_episodes_) Refit();
      Append(episodes() < random_episodes_ ? RunRandom() : RunController(), state_.logs);
      if (!inputs_.checkpoint.empty()) state_.Save(inputs_.checkpoint);
    }
    learning.reached_stop_return = Reached();
    // The model that earned the return is kept as it is.
    if (!learning.reached_stop_return) Refit();
    learning.logs = std::move(state_.logs);
    return state_.model.value();
  }

 private:
  enum Stream : std::uint8_t { kSystem, kPlanner, kTraining };

  [[nodiscard]] std::size_t episodes() const { return state_.logs.episodes.size(); }
  [[nodiscard]] Random Draw(Stream stream) const {
    return Random(options_.controller.seed).Fork(1 + episodes()).Fork(stream);
  }

  [[nodiscard]] bool Reached() const {
    const std::vector<double> returns = Returns(state_.logs);
    return options_.learning.stop_return && returns.size() >= random_episodes_ + kEpisodesToStop &&
           std::ranges::min(std::span(returns).last(kEpisodesToStop)) >=
               *options_.learning.stop_return;
  }

  // It takes the share of the present episode that is done.
  [[nodiscard]] std::function<void(double)> Reporter(const char* doing) const {
    std::string stage = fmt::format("episode {}: {}", episodes(), doing);
    if (const std::vector<double> returns = Returns(state_.logs); !returns.empty())
      stage += fmt::format(" (the last returned {:.4g})", returns.back());
    const double most = options_.learning.learn_episodes;
    const double own = static_cast<double>(episodes()) - static_cast<double>(random_episodes_);
    return [this, stage, most, own](double done) {
      if (!inputs_.progress) return;
      inputs_.progress({stage, std::clamp(own + done, 0.0, most) / (most + options_.episodes)});
    };
  }

  void Refit() {
    const auto report = Reporter("fitting");
    Monitor monitor;
    monitor.Watch(
        [&] {
          state_.model = RefitForControl(schema_, state_.logs.episodes, state_.model,
                                         options_.learning, Draw(kTraining), team_, monitor);
        },
        [&] { report(0); });
  }

  // Uniform within the bounds, or normal where there are none, and held to the rates.
  Dataset RunRandom() {
    Random random = Draw(kPlanner);
    ByColumn last = limits_.fallback;
    std::size_t row = 0;
    SimulateOptions simulate{.episodes = 1, .steps = options_.steps, .seed = Draw(kSystem).Bits()};
    simulate.progress = Reporter("random actions");
    simulate.policy = [&](std::span<const double> /*state*/, std::span<double> action) {
      for (std::size_t c = 0; c < action.size(); ++c) {
        const std::string& name = schema_.action[c];
        if (IsDisturbance(schema_, name)) {
          action[c] = ValueAt(inputs_.reference.at(name), row);
          continue;
        }
        const double low = limits_.action_low.at(name);
        const double high = limits_.action_high.at(name);
        double value = high - low < kUnbounded ? random.Uniform(low, high) : random.Normal();
        if (const auto rate = limits_.action_rate.find(name); rate != limits_.action_rate.end())
          value = std::clamp(value, last[name] - rate->second, last[name] + rate->second);
        action[c] = last[name] = std::clamp(value, low, high);
      }
      ++row;
    };
    return Simulate(system_, simulate);
  }

  Dataset RunController() {
    const auto report = Reporter("controlling");
    ControllerOptions controller = options_.controller;
    controller.seed = Draw(kPlanner).Bits();
    return Pilot(system_, state_.model, controller, inputs_)
        .Run(Draw(kSystem).Bits(), *options_.steps, [&](const Pilot::Step& step) {
          report(static_cast<double>(step.row) / *options_.steps);
        });
  }

  System& system_;
  const ControlOptions& options_;
  const ControlInputs& inputs_;
  Schema schema_;
  Team team_;
  std::size_t random_episodes_;
  ControllerOptions limits_;  // With each action's bounds and fallback.
  Checkpoint state_;
};

}  // namespace

Model Learn(System& system, const ControlOptions& options, const ControlInputs& inputs,
            Learning& learning) {
  return Learner(system, options, inputs).Run(learning);
}

}  // namespace farstep::internal
