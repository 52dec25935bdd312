// Lorenz's system, the double integrator, and a lone pole.
#include "systems/catalogue.h"
#include "systems/law.h"

namespace farstep::internal {
namespace {

template <std::size_t kStates, std::size_t kActions>
struct UniformStart : LawOf<kStates, kActions> {
  UniformRange start;

  std::array<double, kStates> Start(Random& random) const {
    std::array<double, kStates> state{};
    for (double& value : state) value = start.Draw(random);
    return state;
  }
};

struct Lorenz : UniformStart<3, 0> {
  double sigma;
  double eta;
  double beta;

  [[nodiscard]] State Move(const State& from, const Action& /*action*/, double seconds) const {
    const auto slope = [&](const State& s) {
      return State{sigma * (s[1] - s[0]), s[0] * (eta - s[2]) - s[1], s[0] * s[1] - beta * s[2]};
    };
    return RungeKutta(from, slope, seconds);
  }
};

struct Integrator : UniformStart<2, 1> {
  UniformRange force;

  static State Move(const State& s, const Action& action, double seconds) {
    return {s[0] + seconds * (s[1] + seconds * action[0] / 2), s[1] + seconds * action[0]};
  }

  static double Reward(const State& s, const Action& action) {
    return -s[0] * s[0] - 0.1 * s[1] * s[1] - 0.01 * action[0] * action[0];
  }

  [[nodiscard]] Feedback Controller(Random random, double /*step*/) const {
    return [drawn = force.Draw(random)](std::span<const double> /*state*/,
                                        std::span<double> action) { action[0] = drawn; };
  }
};

struct Scalar : UniformStart<1, 0> {
  double theta;

  [[nodiscard]] State Move(const State& s, const Action& /*action*/, double /*seconds*/) const {
    return {theta * s[0]};
  }
};

}  // namespace

std::unique_ptr<System> MakeLorenz(const SystemOrder& order) {
  const ParameterValues& given = order.parameters;
  const Lorenz law{{{.longest_substep = 0.002}, given.Range("start")},
                   given.Number("sigma"),
                   given.Number("eta"),
                   given.Number("beta")};
  SystemInfo info = order.Info({"x", "y", "z"}, {}, 0.05, 500);
  info.rewarded = false;
  return MakeSimulator(law, std::move(info), order.options);
}

std::unique_ptr<System> MakeIntegrator(const SystemOrder& order) {
  const UniformRange force = order.parameters.Range("force");
  // Its step is exact, however long.
  const Integrator law{{{.longest_substep = 1e6,
                         .action_low = std::min(force.low, -1.0),
                         .action_high = std::max(force.high, 1.0)},
                        order.parameters.Range("start")},
                       force};
  return MakeSimulator(law, order.Info({"x", "velocity"}, {"force"}, 0.1, 100), order.options);
}

std::unique_ptr<System> MakeScalar(const SystemOrder& order) {
  const Scalar law{{{.longest_substep = 1}, order.parameters.Range("start")},
                   order.parameters.Number("theta")};
  SystemInfo info = order.Info({"s"}, {}, 1, 2);
  info.rewarded = false;
  return MakeSimulator(law, std::move(info), AtOwnRate(order.options));
}

}  // namespace farstep::internal
