// The scale on which a sample is measured: inputs and changes of state, in units of their spreads.
#ifndef FARSTEP_DIAGNOSE_GAUGE_H_
#define FARSTEP_DIAGNOSE_GAUGE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "data/state_space.h"
#include "diagnose/sample.h"
#include "linear/dense.h"
#include "model/dynamics.h"
#include "train/recipe.h"

namespace farstep::internal {

// Whatever is constant is left out. Matrices have a window in each row.
class Gauge {
 public:
  explicit Gauge(const Corpus& corpus);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] const StateSpace& space() const { return space_; }
  [[nodiscard]] std::size_t channels() const { return channels_.size(); }
  // Of the k-th channel that varies.
  [[nodiscard]] std::string ChannelName(std::size_t k) const;
  [[nodiscard]] double Spread(std::size_t k) const { return spreads_[channels_[k]]; }
  // The columns of the actions that are inputs.
  [[nodiscard]] const std::vector<std::size_t>& actions() const { return actions_; }
  void DropAction(std::size_t column) { std::erase(actions_, column); }

  [[nodiscard]] Dense StateInputs(const Dense& states) const;
  [[nodiscard]] Dense ActionInputs(const Dense& actions) const;
  // The one and then the other.
  [[nodiscard]] Dense Inputs(const Dense& states, const Dense& actions) const;

  // to ⊟ from, and states ⊞ change.
  [[nodiscard]] Dense Change(const Dense& to, const Dense& from) const;
  [[nodiscard]] Dense Moved(const Dense& states, const Dense& change) const;

  // The mean square over channels, for each window and step. Diverged forecasts count as far off.
  [[nodiscard]] Dense SquaredErrors(const Paths& a, const Paths& b) const;
  // The RMS over the later half of the steps.
  [[nodiscard]] double Error(const Paths& a, const Paths& b) const;

 private:
  Schema schema_;
  StateSpace space_;
  Scaling scaling_;
  std::vector<double> spreads_;
  std::vector<std::size_t> channels_;
  std::vector<std::size_t> features_;
  std::vector<std::size_t> actions_;
};

// Windows whose past and current states are copies, each moved by its row of `changes`.
class MovedWindows {
 public:
  MovedWindows(const Gauge& gauge, std::vector<Window> windows, std::size_t past,
               const Dense& changes);
  MovedWindows(const MovedWindows&) = delete;
  MovedWindows& operator=(const MovedWindows&) = delete;
  ~MovedWindows() = default;

  [[nodiscard]] const std::vector<Window>& windows() const { return windows_; }

 private:
  std::vector<Window> windows_;
  std::vector<double> states_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_GAUGE_H_
