#include "python_system.h"

#include <nanobind/stl/map.h>

#include <algorithm>

namespace farstep::python {
namespace {

class PythonSystem : public System {
 public:
  explicit PythonSystem(nb::object system) : system_(std::move(system)) {
    info_.name = nb::cast<std::string>(system_.attr("name"));
    info_.schema.state = nb::cast<std::vector<std::string>>(system_.attr("state"));
    info_.schema.action = nb::cast<std::vector<std::string>>(system_.attr("action"));
    info_.schema.step = nb::cast<std::optional<double>>(system_.attr("step_seconds"));
    info_.action_low = nb::cast<std::vector<double>>(system_.attr("action_low"));
    info_.action_high = nb::cast<std::vector<double>>(system_.attr("action_high"));
    info_.episode_steps = nb::cast<int>(system_.attr("episode_steps"));
  }
  ~PythonSystem() override {
    const nb::gil_scoped_acquire acquired;
    system_.reset();
  }

  [[nodiscard]] const SystemInfo& info() const override { return info_; }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    InPython([&] { Store(system_.attr("reset")(seed), state); });
  }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    return InPython([&] {
      const nb::object result = system_.attr("step")(Copy(action).cast());
      Store(result[0], state);
      return Transition{nb::cast<double>(result[1]), nb::cast<bool>(result[2]),
                        nb::cast<bool>(result[3])};
    });
  }

 private:
  // The Python side has checked the size.
  static void Store(nb::handle observation, std::span<double> state) {
    std::ranges::copy(Span(nb::cast<InputArray<1>>(observation)), state.begin());
  }

  nb::object system_;
  SystemInfo info_;
};

std::unique_ptr<System> WrapEnvironment(nb::handle environment, const SystemOptions& options) {
  return std::make_unique<PythonSystem>(Import("farstep._gym_system", "GymSystem")(
      environment, options.parameters, options.sample_rate, options.process_noise,
      options.process_noise_shape == NoiseShape::kUniform));
}

std::unique_ptr<System> MakeGymSystem(const std::string& id, const SystemOptions& options) {
  return InPython([&] { return WrapEnvironment(nb::cast(id), options); });
}

}  // namespace

std::unique_ptr<System> SystemOf(nb::handle system, const SystemOptions& options) {
  if (nb::isinstance<nb::str>(system)) {
    return MakeSystem(nb::cast<std::string>(system), options, PythonGym());
  }
  return AddSensors(WrapEnvironment(system, options), options);
}

GymFactory PythonGym() { return MakeGymSystem; }

}  // namespace farstep::python
