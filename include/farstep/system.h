// Something to act on and observe: a simulator, a Gymnasium environment or a real machine.
#ifndef FARSTEP_SYSTEM_H_
#define FARSTEP_SYSTEM_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "farstep/data.h"

namespace farstep {

struct SystemInfo {
  std::string name;
  Schema schema;                   // Its states, actions, angles, quaternions and step.
  std::vector<double> action_low;  // Infinite where there is no bound.
  std::vector<double> action_high;
};

struct Transition {
  double reward = 0;
  bool terminated = false;  // The episode has no future.
  bool timed_out = false;   // It was cut short. Either calls for a reset.
};

// A system belongs to one thread. `state` receives the observed state, in the schema's order.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  [[nodiscard]] virtual const SystemInfo& info() const = 0;
  // Starts an episode, which the seed and the actions decide.
  virtual void Reset(std::uint64_t seed, std::span<double> state) = 0;
  virtual Transition Step(std::span<const double> action, std::span<double> state) = 0;
};

struct SystemOptions {};

// Makes a Gymnasium environment from its id. The Python package has one.
using GymFactory = std::function<std::unique_ptr<System>(const std::string& id)>;

// `name` is that of a built-in system, or "gym:ID". An unknown name throws std::invalid_argument,
// and "gym:ID" without a factory std::runtime_error.
[[nodiscard]] std::unique_ptr<System> MakeSystem(const std::string& name,
                                                 const GymFactory& gym = {});

struct SimulateOptions {
  int episodes = 10;
  int steps = 200;  // The most in an episode, which has one row more.
  std::uint64_t seed = 0;
  // Writes the action for a state. Without it, actions are uniform within their bounds, or normal
  // where there are none. Either way they are then held to the bounds.
  std::function<void(std::span<const double> state, std::span<double> action)> policy;
  // Called before each step with the share that is done. It may throw to stop the work.
  std::function<void(double fraction)> progress;
};

// Logs of the system, with its reward as the output "reward". A state or reward that is not finite
// throws std::runtime_error.
[[nodiscard]] Dataset Simulate(System& system, const SimulateOptions& options = {});

}  // namespace farstep

#endif  // FARSTEP_SYSTEM_H_
