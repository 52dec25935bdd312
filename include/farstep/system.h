// Something to act on and observe: a simulator, a Gymnasium environment or a real machine.
#ifndef FARSTEP_SYSTEM_H_
#define FARSTEP_SYSTEM_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/data.h"

namespace farstep {

struct SystemInfo {
  std::string name;
  Schema schema;                   // Its states, actions, angles, quaternions and step.
  std::vector<double> action_low;  // Infinite where there is no bound.
  std::vector<double> action_high;
  int episode_steps = 200;             // The length of an episode that nothing ends sooner.
  std::optional<double> plan_seconds;  // How far ahead a planner has to look, where that is known.
  bool built_in = false;
  bool rewarded = true;
  bool terminates = true;  // False if it is known that no episode ends early.
  // The width of each state's working range. Empty where it has to be measured.
  std::vector<double> state_range;
  std::vector<double> sensor_noise;  // The deviation on each state. Empty for exact sensors.
};

struct Transition {
  double reward = 0;
  bool terminated = false;  // The episode has no future.
  bool timed_out = false;   // It was cut short. Either calls for a reset.
};

// A system's true equations without noise, for many states at once. Arrays are [columns][lanes],
// in the schema's order and units, for any number of lanes, and may not overlap. Calls allocate
// nothing, and any thread may make them. A state may be a noisy or a predicted one.
class Equations {
 public:
  virtual ~Equations() = default;

  // Moves `state` one row ahead. Actions are held to their bounds.
  virtual void Advance(double* state, const double* action, std::size_t lanes) const = 0;
  // Writes the reward of the step that took `action` and reached `next_state`.
  virtual void Reward(const double* next_state, const double* action, std::size_t lanes,
                      double* reward) const = 0;
  // Writes 1 where reaching `state` ends the episode, and 0 elsewhere.
  virtual void Terminated(const double* state, std::size_t lanes, std::uint8_t* ended) const = 0;
};

// Writes the action for a state. It may remember earlier calls, and a copy remembers them too.
using Feedback = std::function<void(std::span<const double> state, std::span<double> action)>;

// A system belongs to one thread. `state` receives the observed state, in the schema's order.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  [[nodiscard]] virtual const SystemInfo& info() const = 0;
  // Starts an episode, which the seed and the actions decide. It does not time out at
  // SystemInfo::episode_steps unless the system has a limit of its own.
  virtual void Reset(std::uint64_t seed, std::span<double> state) = 0;
  // The reward and the ending follow from the true state.
  virtual Transition Step(std::span<const double> action, std::span<double> state) = 0;

  // The last observed state without its sensor noise. Empty for exact sensors.
  [[nodiscard]] virtual std::span<const double> true_state() const { return {}; }
  // Null where they are not known. They live as long as the system, and Reset may redraw them.
  [[nodiscard]] virtual const Equations* equations() const { return nullptr; }
  // Its own controller for one episode, with the gains that the seed decides. Empty without one.
  [[nodiscard]] virtual Feedback OwnController(std::uint64_t /*seed*/) const { return {}; }
  // Whether that controller has done its job, if a whole episode ends here.
  [[nodiscard]] virtual bool Settled() const { return true; }
};

enum class NoiseShape { kNormal, kUniform };
constexpr auto Names(NoiseShape /*tag*/) {
  return std::to_array<std::string_view>({"normal", "uniform"});
}

// Each list holds one value for all states, or one for each.
struct SystemOptions {
  std::map<std::string, std::string> parameters;  // As ListSystems gives them.
  // Added to the state at each step: a deviation, or the half-width of uniform noise. By default
  // both are the system's own.
  std::vector<double> process_noise;
  std::optional<NoiseShape> process_noise_shape;
  // Normal noise on what is observed: a deviation in the state's units, and one as a share of its
  // range (0.01 is 1%). Their variances add.
  std::vector<double> sensor_noise;
  std::vector<double> sensor_noise_share;
  // The ranges for that share. By default SystemInfo::state_range, or else those of a fixed set of
  // ten episodes as Simulate runs them.
  std::vector<double> sensor_range;
  bool clean_start = false;  // The first state of an episode has no sensor noise.
  // Rows a second. Episodes last as long, and earn as much in a second, as at the system's own.
  std::optional<double> sample_rate;
};

struct SystemParameter {
  std::string name;
  std::string value;  // The default.
  std::string help;
};

struct SystemDescription {
  std::string name;
  std::string summary;
  std::vector<SystemParameter> parameters;
};

[[nodiscard]] std::vector<SystemDescription> ListSystems();

// Makes a Gymnasium environment from its id, with the parameters and the process noise, and with a
// step that divides that of the sample rate if it can. The Python package has one.
using GymFactory =
    std::function<std::unique_ptr<System>(const std::string& id, const SystemOptions& options)>;

// `name` is one from ListSystems, or "gym:ID". An unknown name or a bad option throws
// std::invalid_argument, and a Gymnasium system without a factory std::runtime_error.
[[nodiscard]] std::unique_ptr<System> MakeSystem(const std::string& name,
                                                 const SystemOptions& options = {},
                                                 const GymFactory& gym = {});

// Gives any system the options' sensor noise and, by holding each action, their sample rate.
[[nodiscard]] std::unique_ptr<System> AddSensors(std::unique_ptr<System> system,
                                                 const SystemOptions& options);

// The highest value of each state in the logs, less the lowest.
[[nodiscard]] std::vector<double> StateRanges(const Dataset& data);
// Adds the options' sensor noise to logs. By default a share is of the logs' own ranges.
void AddSensorNoise(Dataset& data, const SystemOptions& options, std::uint64_t seed);

// Random actions are uniform within their bounds, or normal where there are none.
enum class ActionSource { kOwn, kRandom };
constexpr auto Names(ActionSource /*tag*/) {
  return std::to_array<std::string_view>({"own", "random"});
}

struct SimulateOptions {
  int episodes = 10;
  // The most in an episode, which has one row more. By default a built-in system's own, or 200.
  std::optional<int> steps;
  std::uint64_t seed = 0;
  // Chooses the actions in place of `controller`. Each episode starts from a copy of it.
  Feedback policy;
  // Called before each step with the share that is done. It may throw to stop the work.
  std::function<void(double fraction)> progress;
  std::optional<ActionSource> controller;  // By default the system's own, if it has one.
  // Normal noise on each action, as a share of half its range, or in its units without bounds.
  // Actions are then held to their bounds.
  double dither = 0;
  // Draws an episode again if the system's own controller fails in it. An episode's name is the
  // number of its draw.
  bool redraw = true;
  // As Lambert et al. logged: a row holds the action that led to it, and the first row is lost.
  bool late_actions = false;
  bool drop_first_row = false;
};

// Logs of the system, with its reward as the output "reward". A state or reward that is not finite
// throws std::runtime_error.
[[nodiscard]] Dataset Simulate(System& system, const SimulateOptions& options = {});

// For each episode that Simulate logged with these options, what chose its actions, as it was at
// the first row, for EvaluateOptions::controllers. Throws std::invalid_argument unless they give
// the logged actions again.
[[nodiscard]] std::vector<Feedback> RebuildControllers(System& system,
                                                       const SimulateOptions& options,
                                                       const Dataset& data);

}  // namespace farstep

#endif  // FARSTEP_SYSTEM_H_
