#include "rl/filter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/ensemble.h"

namespace farstep::internal {

Members::Members(Model model, std::size_t lanes) : model_(std::move(model)), lanes_(lanes) {
  for (const Dynamics& member : model_.ensemble().members) steppers_.emplace_back(member, lanes);
  states_.resize(steppers_.size());
}

void Members::Start(const double* observation) {
  for (Stepper& stepper : steppers_) stepper.Start(observation);
}

void Members::Step(const double* action) {
  for (Stepper& stepper : steppers_) stepper.Step(action);
}

void Members::Correct(const double* observation) {
  for (Stepper& stepper : steppers_) stepper.Correct(observation);
}

void Members::Mean(double* state) {
  std::ranges::transform(steppers_, states_.begin(), [](Stepper& each) { return each.state(); });
  model_.ensemble().space().Mean(states_, state, lanes_);
}

void Members::WrappedMean(double* state) {
  const Ensemble& ensemble = model_.ensemble();
  Mean(state);
  ensemble.space().WrapLike(ensemble.lowest, ensemble.highest, state);
}

Filter::Filter(const Model& model)
    : actions_(model.schema().action.size()),
      state_(model.schema().state.size()),
      forecast_(state_) {
  if (model.history() > 0) members_.emplace(model, 1);
}

void Filter::Start(const double* observation) {
  std::copy_n(observation, state_.size(), state_.begin());
  std::ranges::copy(state_, forecast_.begin());
  if (members_) members_->Start(observation);
}

void Filter::Update(const double* action, const double* observation) {
  if (members_) {
    members_->Step(action);
    members_->Mean(forecast_.data());
    members_->Correct(observation);
    members_->WrappedMean(state_.data());
  }
  if (!members_ || !AllFinite(state_)) Start(observation);
}

void Filter::Follow(const Episode& episode) {
  Start(episode.states.data());
  for (std::size_t row = 1; row < episode.rows; ++row) {
    Update(&episode.actions[(row - 1) * actions_], &episode.states[row * state_.size()]);
  }
}

Model NoFilter(Schema schema) {
  schema.output.clear();
  Ensemble shell;
  shell.members.emplace_back(schema, Form());
  shell.lowest = shell.highest = std::vector<double>(schema.state.size() + schema.action.size());
  shell.schema = std::move(schema);
  return ToModel(std::move(shell));
}

bool AllFinite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace farstep::internal
