// A controller wired to a system.
#ifndef FARSTEP_CONTROL_PILOT_H_
#define FARSTEP_CONTROL_PILOT_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "control/checks.h"
#include "control/signal.h"
#include "farstep/control_loop.h"

namespace farstep::internal {

// Whether the options and the inputs name anything to minimise.
[[nodiscard]] bool HasCost(const ControllerOptions& options, const ControlInputs& inputs,
                           const Schema& schema);

// Moves the one episode of `logs` to the end of `all`, and names it by its number.
void Append(Dataset logs, Dataset& all);

class Pilot {
 public:
  struct Step {
    std::size_t row;
    std::span<const double> true_state;
    const Decision& decision;
    double seconds;
  };
  using Watch = std::function<void(const Step&)>;

  // Plans with `model`, and not that of the inputs. The system and the inputs must outlive it.
  Pilot(System& system, const std::optional<Model>& model, const ControllerOptions& options,
        const ControlInputs& inputs);

  [[nodiscard]] const Controller& controller() const { return controller_; }

  // The logs of one episode, whose actions are those that reached the system.
  [[nodiscard]] Dataset Run(std::uint64_t seed, int steps, const Watch& watch);

 private:
  void Command(std::span<const double> state, std::span<double> action, const Watch& watch);

  System& system_;
  const Reference& reference_;
  Controller controller_;
  ColumnMap map_;
  std::vector<double> observation_;
  std::deque<double> in_flight_;  // [delay][actions chosen]
  std::size_t row_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_PILOT_H_
