#include "farstep/control_loop.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include "base/random.h"
#include "control/learner.h"
#include "control/pilot.h"
#include "data/state_space.h"
#include "data/statistics.h"

namespace farstep {
namespace {

using internal::Pilot;
using internal::StateSpace;

// Sums the squared distances of the states that have a target.
class Tracking {
 public:
  Tracking(const Schema& schema, const ByColumn& target, const Reference& reference)
      : space_(schema), target_(space_.Zero()), difference_(target_), series_(target_.size()) {
    for (std::size_t c = 0; c < target_.size(); ++c) {
      const std::string& name = schema.state[c];
      if (target.contains(name)) series_[c] = {target.at(name)};
      if (reference.contains(name)) series_[c] = reference.at(name);
    }
  }

  void Add(std::size_t row, std::span<const double> state) {
    for (std::size_t c = 0; c < target_.size(); ++c) {
      if (!series_[c].empty()) target_[c] = internal::ValueAt(series_[c], row);
    }
    space_.Difference(state.data(), target_.data(), difference_.data(), 1);
    for (const StateSpace::Block& block : space_.blocks()) {
      if (series_[block.columns[0]].empty()) continue;
      squares_[block.name] += std::pow(StateSpace::Distance(block, difference_.data(), 0, 1), 2);
    }
    ++rows_;
  }

  [[nodiscard]] ByColumn Errors() const {
    ByColumn errors = squares_;
    for (auto& [name, error] : errors) error = std::sqrt(error / rows_);
    return errors;
  }

 private:
  StateSpace space_;
  std::vector<double> target_;
  std::vector<double> difference_;
  std::vector<std::vector<double>> series_;
  ByColumn squares_;
  double rows_ = 0;
};

void Tally(const Pilot::Step& step, const Schema& schema, ControlResult& result) {
  const Decision& decision = step.decision;
  const std::optional<double> limit =
      result.controller.deadline ? result.controller.deadline : schema.step;
  result.latencies.push_back(step.seconds);
  if (limit && step.seconds > *limit) ++result.missed_deadlines;
  if (decision.status == ControlStatus::kCutShort) ++result.cut_short;
  if (decision.plan.empty()) ++result.fallbacks;
  if (const auto k = decision.outside) {
    const std::size_t states = schema.state.size();
    ++result.outside[*k < states ? schema.state[*k] : schema.action[*k - states]];
  }
}

void Score(System& system, const ControlOptions& options, const ControlInputs& inputs,
           ControlResult& result) {
  Pilot pilot(system, result.model, options.controller, inputs);
  result.controller = pilot.controller().options();
  Tracking tracking(system.info().schema, options.controller.target, inputs.reference);
  const double before = options.learn ? options.learning.learn_episodes : 0;
  for (int episode = 0; episode < options.episodes; ++episode) {
    const auto watch = [&](const Pilot::Step& step) {
      Tally(step, pilot.controller().schema(), result);
      tracking.Add(step.row, step.true_state);
      const double done = before + episode + static_cast<double>(step.row) / *options.steps;
      if (inputs.progress) inputs.progress({"scoring", done / (before + options.episodes)});
    };
    // The learning draws its episodes from another stream, and never meets these.
    const std::uint64_t seed =
        internal::Random(options.controller.seed).Fork(0).Fork(episode).Bits();
    internal::Append(pilot.Run(seed, *options.steps, watch), result.logs);
  }
  result.errors = tracking.Errors();
}

}  // namespace

std::vector<double> Returns(const Dataset& logs) {
  const std::vector<std::string>& outputs = logs.schema.output;
  const std::size_t column = std::ranges::find(outputs, "reward") - outputs.begin();
  if (column == outputs.size()) return {};
  std::vector<double> returns;
  returns.reserve(logs.episodes.size());
  for (const Episode& episode : logs.episodes) returns.push_back(internal::Return(episode, column));
  return returns;
}

ControlResult Control(System& system, const ControlOptions& options, const ControlInputs& inputs) {
  const auto began = std::chrono::steady_clock::now();
  ControlOptions filled = options;
  filled.steps = options.steps.value_or(system.info().episode_steps);
  internal::CheckCount("episodes", options.episodes, 1, 1'000'000);
  internal::CheckCount("steps", *filled.steps, 1, 100'000'000 / options.episodes);

  ControlResult result;
  result.system = system.info().name;
  result.model = inputs.model;
  result.reference = inputs.reference;
  if (options.learn) {
    if (inputs.model) throw std::invalid_argument("Give a model or learn one, not both.");
    // Learning has to go where there are no data yet.
    filled.controller.caution = options.controller.caution.value_or(0);
    result.model = internal::Learn(system, filled, inputs, result.learning.emplace());
  }
  Score(system, filled, inputs, result);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

}  // namespace farstep
