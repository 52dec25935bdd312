// Everything that a model holds.
#ifndef FARSTEP_MODEL_ENSEMBLE_H_
#define FARSTEP_MODEL_ENSEMBLE_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "farstep/model.h"
#include "model/bands.h"
#include "model/dynamics.h"

namespace farstep::internal {

struct Ensemble {
  [[nodiscard]] const StateSpace& space() const { return members.front().space; }
  [[nodiscard]] std::size_t history() const;
  // The values of a column, by its index into `lowest`, that count as within the training data.
  // Empty for a part of a quaternion, and for a state that the model does not look at.
  struct Range {
    double low;
    double high;
  };
  [[nodiscard]] std::optional<Range> FamiliarRange(std::size_t index) const;
  // The first value, among rows of states and of actions, that lies well outside the training
  // data, as an index into `lowest`.
  [[nodiscard]] std::optional<std::size_t> FindOutside(std::span<const double> states,
                                                       std::span<const double> actions) const;

  Schema schema;
  std::vector<Dynamics> members;
  // Each member forecasts from its own state, and their forecasts are averaged. Otherwise all go
  // on from their mean at every step, which is the expectation propagation of Lambert et al.
  bool independent = false;
  std::string description;
  int horizon = 1;
  // The range of each state column and then each action in training.
  std::vector<double> lowest;
  std::vector<double> highest;
  std::vector<BandTable> bands;
};

[[nodiscard]] Model ToModel(Ensemble ensemble);

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_ENSEMBLE_H_
