#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "farstep/jobs.h"
#include "report/text.h"

namespace farstep {
namespace {

void CheckAlike(const std::vector<NamedModel>& models) {
  if (models.empty()) throw std::invalid_argument("Give at least one model to evaluate.");
  const auto& [first_name, first] = models.front();
  for (const auto& [name, model] : models) {
    if (std::ranges::is_permutation(model.schema().state, first.schema().state)) continue;
    throw std::invalid_argument(
        fmt::format("\"{}\" predicts {}, but \"{}\" predicts {}. Evaluate them one at a time.",
                    first_name, internal::ShortList(first.schema().state), name,
                    internal::ShortList(model.schema().state)));
  }
}

}  // namespace

Schema CommonSchema(const std::vector<NamedModel>& models) {
  CheckAlike(models);
  Schema schema = models.front().second.schema();
  for (const auto& [name, model] : models) {
    internal::AddMissing(model.schema().action, schema.action);
    internal::AddMissing(model.schema().output, schema.output);
  }
  return schema;
}

Comparison Compare(const std::vector<NamedModel>& models, const Dataset& data,
                   EvaluateOptions options) {
  Comparison comparison{.schema = CommonSchema(models), .notes = data.notes};
  const Model& first = models.front().second;
  int longest_history = 0;
  for (const auto& [name, model] : models) {
    longest_history = std::max(longest_history, model.history());
  }
  options.history = options.history.value_or(longest_history);
  options.horizon = options.horizon.value_or(first.horizon());
  comparison.free_run = options.horizon == kAllSteps;
  for (const auto& [name, model] : models) {
    Scores& scores = comparison.models.emplace_back(Evaluate(model, data, options));
    scores.name = name;
    internal::AddMissing(scores.notes, comparison.notes);
  }
  options.propagation = Propagation::kExpectation;
  options.controllers.clear();
  comparison.hold_last = Evaluate(HoldLast(first), data, options);
  comparison.hold_last.name = "hold-last";
  return comparison;
}

}  // namespace farstep
