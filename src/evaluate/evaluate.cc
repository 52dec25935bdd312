#include "farstep/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "data/checks.h"
#include "evaluate/scores.h"
#include "model/ensemble.h"
#include "systems/feedback.h"

namespace farstep {
namespace {

// One for each episode, on the model's columns.
std::vector<Feedback> MatchControllers(std::vector<Feedback> controllers, const Dataset& data,
                                       const Schema& schema) {
  if (controllers.empty()) return controllers;
  if (schema.action.empty()) {
    throw std::invalid_argument("The model has no actions, so there is no loop to close.");
  }
  if (controllers.size() == 1) controllers.resize(data.episodes.size(), controllers.front());
  if (controllers.size() != data.episodes.size() ||
      std::ranges::any_of(controllers, std::logical_not())) {
    throw std::invalid_argument(
        fmt::format("Evaluate: give one controller, or one for each of the {} episodes, and none "
                    "that is empty.",
                    data.episodes.size()));
  }
  for (Feedback& controller : controllers) {
    controller = internal::OnColumns(std::move(controller), data.schema, schema);
  }
  return controllers;
}

}  // namespace

Scores Evaluate(const Model& model, const Dataset& data, const EvaluateOptions& options) {
  if (options.horizon.value_or(1) < 1 || options.history.value_or(0) < 0) {
    throw std::invalid_argument(
        "Evaluate: give a horizon of 1 or more, or all, and a history of 0 or more.");
  }
  std::optional<Dataset> copy;
  const Dataset& matched = internal::MatchSchema(data, model.schema(), copy);
  internal::CheckDataset(matched);
  EvaluateOptions settled = options;
  settled.controllers = MatchControllers(std::move(settled.controllers), data, model.schema());
  internal::Team team(options.threads, options.poll);
  return internal::Score(model, internal::WholeEpisodes(matched), settled, team);
}

Model HoldLast(const Model& like) {
  const internal::Ensemble& source = like.ensemble();
  const internal::Dynamics member = internal::HoldLast(source.schema, source.members.front());
  return internal::ToModel({.schema = source.schema,
                            .members = {member},
                            .description = "hold-last",
                            .horizon = source.horizon,
                            .lowest = source.lowest,
                            .highest = source.highest});
}

}  // namespace farstep
