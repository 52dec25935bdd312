// Cart-pole swing-up, with the constants of the DeepMind Control Suite (Tassa et al., 2018).
#include "systems/catalogue.h"
#include "systems/law.h"

namespace farstep::internal {
namespace {

constexpr double kStep = 0.01;
constexpr double kPoleMass = 0.1;
constexpr double kMass = 1 + kPoleMass;
constexpr double kMoment = kPoleMass * 0.5;  // Of the pole's mass about the hinge.
// The pole is a capsule of length 1: a cylinder and two half balls.
constexpr double kRadius = 0.045;
constexpr double kBallMass = kPoleMass * 4 * kRadius / (4 * kRadius + 3);
constexpr double kInertia = (kPoleMass - kBallMass) * (3 * kRadius * kRadius + 1) / 12 +
                            kBallMass * (0.4 * kRadius * kRadius + (3 * kRadius + 2) / 8) +
                            kMoment * 0.5;
constexpr double kRail = 1.8;

// The cart's acceleration under a unit force.
constexpr double Mobility(double cosine) {
  return kInertia / (kMass * kInertia - kMoment * kMoment * cosine * cosine);
}

// MuJoCo's soft limit, for a time constant of 0.08 s and critical damping. `acceleration` is the
// cart's without it.
double RailForce(double x, double velocity, double acceleration, double mobility) {
  constexpr double kFullImpedance = 0.95;
  constexpr double kRate = 1 / (kFullImpedance * 0.08);
  const double side = std::copysign(1.0, x);
  const double depth = std::abs(x) - kRail;
  const double share = Clip(depth * 1000, 0, 1);
  const double ramp = share < 0.5 ? 2 * share * share : 1 - 2 * (1 - share) * (1 - share);
  const double impedance = 0.9 + (kFullImpedance - 0.9) * ramp;
  const double wanted =
      kRate * kRate * impedance * depth + side * (2 * kRate * velocity + acceleration);
  const double push = wanted * impedance / (mobility * impedance + (1 - impedance) * Mobility(1));
  return (depth > 0) & (push > 0) ? -side * push : 0;
}

// The angle is 0 when upright.
struct SwingUp : LawOf<5, 1> {
  static State Start(Random& random) {
    const double x = 0.01 * random.Normal();
    const double angle = std::numbers::pi + 0.01 * random.Normal();
    return {x, std::cos(angle), std::sin(angle), 0.01 * random.Normal(), 0.01 * random.Normal()};
  }

  static State Tidy(const State& s) {
    const double gain = 1 / std::sqrt(s[1] * s[1] + s[2] * s[2] + 1e-300);
    return {s[0], s[1] * gain, s[2] * gain, s[3], s[4]};
  }

  static State Move(const State& given, const Action& action, double seconds) {
    using Motion = std::array<double, 4>;  // x, the turn since the start, and their rates.
    const State from = Tidy(given);
    const auto turned = [&](double turn) {
      const SineAndCosine by = SinCos(turn);
      return SineAndCosine{from[2] * by.cosine + from[1] * by.sine,
                           from[1] * by.cosine - from[2] * by.sine};
    };
    const auto slope = [&](const Motion& m) {
      const SineAndCosine pole = turned(m[1]);
      const double coupling = kMoment * pole.cosine * (1 / kInertia);
      const double torque = kMoment * 9.81 * pole.sine - 2e-6 * m[3];
      const double force = 10 * action[0] - 5e-4 * m[2] + kMoment * pole.sine * m[3] * m[3];
      const double mobility = Mobility(pole.cosine);
      const double free = mobility * (force - coupling * torque);
      const double cart = free + mobility * RailForce(m[0], m[2], free, mobility);
      return Motion{m[2], m[3], cart, torque * (1 / kInertia) - coupling * cart};
    };
    const Motion to = RungeKutta(Motion{from[0], 0, from[3], from[4]}, slope, seconds);
    const SineAndCosine pole = turned(to[1]);
    return {to[0], pole.cosine, pole.sine, to[2], to[3]};
  }

  static double Reward(const State& s, const Action& action) {
    const auto small = [](double x) { return (1 + Exponential(-std::numbers::ln10 * x * x)) / 2; };
    // A predicted cosine may stray past 1, which must not pay.
    return (1 + Tidy(s)[1]) / 2 * small(s[0] / 2) * small(s[4] * 0.2) *
           (1 - 0.2 * action[0] * action[0]);
  }
};

}  // namespace

std::unique_ptr<System> MakeSwingUp(const SystemOrder& order) {
  SystemInfo info = order.Info({"x", "cos", "sin", "velocity", "rate"}, {"force"}, kStep, 1000);
  info.plan_seconds = 1.25;
  // Those of a swing-up, which random actions do not reach.
  info.state_range = {2 * kRail, 2, 2, 10, 20};
  return MakeSimulator(SwingUp{{.longest_substep = kStep}}, std::move(info), order.options);
}

}  // namespace farstep::internal
