#include "farstep/evaluate.h"

#include <fmt/core.h>

#include <stdexcept>

#include "data/checks.h"
#include "evaluate/scores.h"
#include "model/ensemble.h"

namespace farstep {

Scores Evaluate(const Model& model, const Dataset& data, const EvaluateOptions& options) {
  if (options.horizon.value_or(1) < 1 || options.history.value_or(0) < 0) {
    throw std::invalid_argument(
        "Evaluate: give a horizon of 1 or more, or all, and a history of 0 or more.");
  }
  std::optional<Dataset> copy;
  const Dataset& matched = internal::MatchSchema(data, model.schema(), copy);
  internal::CheckDataset(matched);
  internal::Team team(options.threads);
  return internal::Score(model, internal::WholeEpisodes(matched), options, team);
}

Model HoldLast(const Model& like) {
  const internal::Ensemble& source = like.ensemble();
  const internal::Dynamics member = internal::HoldLast(source.schema, source.members.front());
  return Model(std::make_shared<internal::Ensemble>(internal::Ensemble{.schema = source.schema,
                                                                       .members = {member},
                                                                       .description = "hold-last",
                                                                       .horizon = source.horizon,
                                                                       .lowest = source.lowest,
                                                                       .highest = source.highest}));
}

}  // namespace farstep
