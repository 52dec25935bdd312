// A model's members side by side, and the filtered state that a policy sees.
#ifndef FARSTEP_RL_FILTER_H_
#define FARSTEP_RL_FILTER_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "farstep/model.h"
#include "model/stepper.h"

namespace farstep::internal {

// A runner for Unroll. Unlike Rollout, it can be copied, and lets one member step alone.
class Members {
 public:
  Members(Model model, std::size_t lanes);

  void Start(const double* observation);
  void Step(const double* action);
  void Correct(const double* observation);
  void Mean(double* state);
  // In one lane, with angles wrapped as in the logs.
  void WrappedMean(double* state);

  Stepper& operator[](std::size_t m) { return steppers_[m]; }
  [[nodiscard]] std::size_t size() const { return steppers_.size(); }

 private:
  Model model_;
  std::size_t lanes_;
  std::vector<Stepper> steppers_;
  std::vector<const double*> states_;
};

// Follows one episode. Through a model without history, observations pass as they are.
class Filter {
 public:
  explicit Filter(const Model& model);

  void Start(const double* observation);
  // Takes in the action that was applied and the observation that followed. If the estimate
  // diverges, it starts again from that observation.
  void Update(const double* action, const double* observation);
  // Does both for every row so far.
  void Follow(const Episode& episode);

  [[nodiscard]] std::span<const double> state() const { return state_; }
  // What the last update expected, before it saw the observation.
  [[nodiscard]] std::span<const double> forecast() const { return forecast_; }

 private:
  std::size_t actions_;
  std::optional<Members> members_;
  std::vector<double> state_;
  std::vector<double> forecast_;
};

// A model that only names the columns, for a policy without a filter.
[[nodiscard]] Model NoFilter(Schema schema);

[[nodiscard]] bool AllFinite(std::span<const double> values);

}  // namespace farstep::internal

#endif  // FARSTEP_RL_FILTER_H_
