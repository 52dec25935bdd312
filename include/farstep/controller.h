// Model predictive control, for a loop of your own. docs/control.md is the manual.
#ifndef FARSTEP_CONTROLLER_H_
#define FARSTEP_CONTROLLER_H_

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/control.h"
#include "farstep/data.h"
#include "farstep/model.h"
#include "farstep/system.h"

namespace farstep {

// Forecasts to be costed: one for each plan and particle.
struct Plans {
  // [steps][columns][count], with the schema's columns.
  struct Array {
    // The values of all forecasts.
    [[nodiscard]] std::span<const double> operator()(std::size_t step, std::size_t column) const {
      return {data + (step * columns + column) * count, count};
    }
    const double* data = nullptr;
    std::size_t columns = 0;
    std::size_t count = 0;
  };

  std::size_t count = 0;
  std::size_t steps = 0;
  Array states;  // After each action. Angles run on from the observation, and do not wrap.
  Array actions;
  Array outputs;
};

// Writes a cost for each forecast. One that is not finite rules the plan out. It is called on the
// thread that calls Act: once in each iteration, and once more.
using CostFunction = std::function<void(const Plans& plans, std::span<double> costs)>;

// These add to the targets and the learned reward of the options.
struct Cost {
  // A built-in system whose return is to be maximised. Its bounds and time scale become the
  // defaults. It must outlive the controller.
  const System* system = nullptr;
  CostFunction function;
};

enum class ControlStatus {
  kPlanned,
  kCutShort,        // By the deadline. The action is that of the best plan so far.
  kBadObservation,  // It was not finite. The action is the fallback.
  kFailed,          // No plan had a finite forecast and cost. The action is the fallback.
};

constexpr auto Names(ControlStatus /*tag*/) {
  return std::to_array<std::string_view>({"planned", "cut_short", "bad_observation", "failed"});
}

// The spans are valid until the next call to the controller.
struct Decision {
  std::span<const double> action;  // In the order of Controller::actions().
  ControlStatus status = ControlStatus::kFailed;
  double cost = 0;        // Of the plan, without the charge for caution. NaN without a plan.
  std::size_t plans = 0;  // How many were tried.
  // A column in which the plan leaves the training data, as in Forecast::outside.
  std::optional<std::size_t> outside;
  std::span<const double> plan;      // [horizon][actions()], or empty.
  std::span<const double> forecast;  // [horizon][states], after each action of the plan.
};

// It belongs to one thread. With one thread of its own, Act allocates nothing and takes no lock.
// Bad options, names and sizes throw std::invalid_argument.
class Controller {
 public:
  Controller(const Model& model, const ControllerOptions& options, Cost cost = {});
  // Plans with the true equations of a built-in system, which must outlive the controller.
  Controller(const System& system, const ControllerOptions& options, Cost cost = {});
  Controller(Controller&&) noexcept;
  Controller& operator=(Controller&&) noexcept;
  ~Controller();

  // Takes the state measured now, and gives the command. Call it once for each step of the model.
  // `applied` is the action that led here, if it was not the one commanded; on the first call, it
  // is the action in force, which is otherwise taken to be the fallback.
  Decision Act(std::span<const double> observation, std::span<const double> applied = {});

  // Forgets the estimate, the plan and the commands in flight, and rewinds the series below.
  void Reset();

  // Each sets a series, whose first value belongs to the next call of Act. It moves on a row with
  // each call, and its last value is held. Only a series longer than the delay, the horizon and
  // all earlier ones allocates.
  void SetTarget(std::string_view column, std::span<const double> values);
  void SetDisturbance(std::string_view column, std::span<const double> values);

  [[nodiscard]] const Schema& schema() const;
  // The actions that it chooses: the schema's, less the disturbances.
  [[nodiscard]] const std::vector<std::string>& actions() const;
  // Those given, with the planner's defaults and each action's bounds and fallback filled in.
  [[nodiscard]] const ControllerOptions& options() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace farstep

#endif  // FARSTEP_CONTROLLER_H_
