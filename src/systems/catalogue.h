// The built-in systems.
#ifndef FARSTEP_SYSTEMS_CATALOGUE_H_
#define FARSTEP_SYSTEMS_CATALOGUE_H_

#include <memory>
#include <string>
#include <vector>

#include "farstep/system.h"
#include "systems/parameters.h"

namespace farstep::internal {

struct SystemOrder {
  const std::string& name;
  const ParameterValues& parameters;
  const SystemOptions& options;
  const GymFactory& gym;

  // What is known of a system with these columns, step and episode length.
  [[nodiscard]] SystemInfo Info(std::vector<std::string> state, std::vector<std::string> action,
                                double step, int episode_steps) const;
  // A Gymnasium environment with the options, less their parameters.
  [[nodiscard]] std::unique_ptr<System> Gym(const std::string& id) const;
};

// None adds sensor noise. One that cannot run at the sample rate keeps its own.
std::unique_ptr<System> MakeCartPole(const SystemOrder& order);
std::unique_ptr<System> MakeIntegrator(const SystemOrder& order);
std::unique_ptr<System> MakeLorenz(const SystemOrder& order);
std::unique_ptr<System> MakePendulum(const SystemOrder& order);
std::unique_ptr<System> MakeQuadrotor(const SystemOrder& order);
std::unique_ptr<System> MakeReacher(const SystemOrder& order);
std::unique_ptr<System> MakeScalar(const SystemOrder& order);
std::unique_ptr<System> MakeStateSpaceSystem(const SystemOrder& order);
std::unique_ptr<System> MakeSwingUp(const SystemOrder& order);

}  // namespace farstep::internal

#endif  // FARSTEP_SYSTEMS_CATALOGUE_H_
