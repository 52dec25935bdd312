#include "systems/catalogue.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace farstep::internal {
namespace {

struct Entry {
  SystemDescription description;
  std::unique_ptr<System> (*make)(const SystemOrder&);
};

std::vector<Entry> Entries() {
  std::vector<Entry> entries;
  const auto add = [&](const char* name, decltype(Entry::make) make, const char* summary) {
    entries.push_back({{name, summary}, make});
  };
  const auto with = [&](const char* name, const char* value, const char* help) {
    entries.back().description.parameters.push_back({name, value, help});
  };
  const auto with_start = [&](const char* low, const char* high) {
    with("start_low", low, "Each state starts at a uniform value from this");
    with("start_high", high, "to this");
  };
  add("pendulum", MakePendulum, "A damped pendulum with a motor that saturates");
  add("swingup", MakeSwingUp, "The DeepMind Control Suite's cart-pole swing-up, with its reward");
  add("cartpole", MakeCartPole, "A cart-pole balanced by LQR with random gains");
  with("gain_low", "1", "Each gain is multiplied, for an episode, by a uniform factor from this");
  with("gain_high", "1.5", "to this");
  with("authors", "false", "Euler's method, and Lambert et al.'s gain at ten times the force");
  add("quadrotor", MakeQuadrotor,
      "A Crazyflie whose roll and pitch are held by PD with random gains");
  with("position", "false", "Observe x, y and z too, for 12 states");
  with("mass", "0.035", "In kilograms");
  with("authority", "0.02", "How far a motor's duty may go from that of hover; 1 is no limit");
  with("authors", "false", "Lambert et al.'s: thrust adds to gravity, the arm counts twice");
  add("statespace", MakeStateSpaceSystem, "s' = A s + B a + w, with A triangular and one pole");
  with("pole", "0.5", "The diagonal of A");
  with("dimension", "3", "The number of states");
  with("input_gain", "1", "Multiplies B; 0 cuts the action off");
  with("regularized", "false", "Multiply A above its diagonal by 3 / dimension");
  with("redrawn", "false", "Draw the matrices again for each episode");
  with("matrix_seed", "0", "Decides the matrices, unless they are redrawn");
  with("random_c", "false", "Observe C s, for a random C, as Lambert et al.'s code does");
  with_start("-1", "1");
  add("lorenz", MakeLorenz, "Lorenz's chaotic system, without actions");
  with("sigma", "10", "x' = sigma (y - x)");
  with("eta", "28", "y' = x (eta - z) - y");
  with("beta", "2.667", "z' = x y - beta z");
  with_start("-10", "10");
  add("integrator", MakeIntegrator, "A double integrator under a constant force");
  with("force_low", "-1", "The force of an episode is uniform from this");
  with("force_high", "1", "to this");
  with_start("-1", "1");
  add("scalar", MakeScalar, "s' = theta s, without actions");
  with("theta", "0.78", "The pole");
  with_start("-1", "1");
  add("reacher", MakeReacher, "An arm of five joints under PID with random gains (needs MuJoCo)");
  with("encoding", "trig", "trig for each joint's cosine and sine, or angles");
  with("goal", "false", "Observe the goal, and the tip's offset from it, too");
  with("authors", "false", "Lambert et al.'s PD on target - cos q, logged without clipping");
  add(
      "halfcheetah", [](const SystemOrder& order) { return order.Gym("HalfCheetah-v5"); },
      "gym:HalfCheetah-v5 (needs MuJoCo)");
  add(
      "swimmer", [](const SystemOrder& order) { return order.Gym("Swimmer-v5"); },
      "gym:Swimmer-v5 (needs MuJoCo)");
  return entries;
}

std::unique_ptr<System> MakeGym(const std::string& id, const SystemOptions& options,
                                const GymFactory& gym) {
  if (gym) return gym(id, options);
  throw std::runtime_error(
      "Gymnasium environments are run by farstep's Python package. Run pip install "
      "'farstep[gym]', or 'farstep[mujoco]' for MuJoCo's, and use its farstep command.");
}

}  // namespace

SystemInfo SystemOrder::Info(std::vector<std::string> state, std::vector<std::string> action,
                             double step, int episode_steps) const {
  SystemInfo info{.name = name, .episode_steps = episode_steps, .terminates = false};
  info.schema.state = std::move(state);
  info.schema.action = std::move(action);
  info.schema.step = step;
  return info;
}

std::unique_ptr<System> SystemOrder::Gym(const std::string& id) const {
  SystemOptions plain = options;
  plain.parameters.clear();
  return MakeGym(id, plain, gym);
}

}  // namespace farstep::internal

namespace farstep {

std::vector<SystemDescription> ListSystems() {
  std::vector<SystemDescription> systems;
  for (internal::Entry& entry : internal::Entries())
    systems.push_back(std::move(entry.description));
  return systems;
}

std::unique_ptr<System> MakeSystem(const std::string& name, const SystemOptions& options,
                                   const GymFactory& gym) {
  constexpr std::string_view kGym = "gym:";
  if (name.starts_with(kGym)) {
    return AddSensors(internal::MakeGym(name.substr(kGym.size()), options, gym), options);
  }
  std::vector<std::string> names;
  for (const auto& [description, make] : internal::Entries()) {
    if (names.emplace_back(description.name) != name) continue;
    const internal::ParameterValues parameters(description, options.parameters);
    return AddSensors(make({name, parameters, options, gym}), options);
  }
  throw std::invalid_argument(
      fmt::format("There is no system \"{}\". Give {}, or gym:ID for a Gymnasium environment. "
                  "farstep simulate list describes them.",
                  name, fmt::join(names, ", ")));
}

}  // namespace farstep
