// The cart-pole of Barto, Sutton and Anderson (1983), balanced as in Lambert et al. (2022).
#include <numeric>

#include "systems/catalogue.h"
#include "systems/law.h"

namespace farstep::internal {
namespace {

constexpr double kStep = 0.02;
constexpr double kGravity = 9.8;
constexpr double kPoleMass = 0.1;
constexpr double kMass = 1 + kPoleMass;
constexpr double kHalfLength = 0.5;
constexpr double kFullForce = 10;
constexpr double kWidestAngle = 24 * std::numbers::pi / 180;

using Four = std::array<double, 4>;

struct Linear {
  std::array<Four, 4> a;
  Four b;
};

// The continuous LQR gain for Q = diag(0.5, 0.05, 1, 0.05) and R = 1. Euler's steps on Riccati's
// equation come to rest exactly at its solution.
Four LqrGain(const Linear& system) {
  constexpr Four kWeights{0.5, 0.05, 1, 0.05};
  std::array<Four, 4> p{};
  Four gain{};
  for (int iteration = 0; iteration < 20'000; ++iteration) {
    std::array<Four, 4> ap{};  // A'P
    gain = {};
    for (std::size_t k = 0; k < 4; ++k) {
      gain = Along(gain, p[k], system.b[k]);
      for (std::size_t i = 0; i < 4; ++i) ap[i] = Along(ap[i], p[k], system.a[k][i]);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j < 4; ++j) {
        p[i][j] += 0.01 * (ap[i][j] + ap[j][i] - gain[i] * gain[j] + (i == j ? kWeights[i] : 0));
      }
    }
  }
  return gain;
}

// About upright, for a force in newtons.
Linear Linearized() {
  constexpr double kLever = kHalfLength * (4.0 / 3 - kPoleMass / kMass);
  constexpr double kRecoil = kPoleMass * kHalfLength / kMass;
  constexpr double kFall = kGravity / kLever;
  return {{{{0, 1, 0, 0}, {0, 0, -kRecoil * kFall, 0}, {0, 0, 0, 1}, {0, 0, kFall, 0}}},
          {0, (1 + kRecoil / kLever) / kMass, 0, -1 / (kLever * kMass)}};
}

// Its 0.98 belongs in the next column.
constexpr Linear kAuthorsLinear{{{{0, 1, 0, 0}, {0, 0.98, 0, 0}, {0, 0, 0, 1}, {0, 0, 21.56, 0}}},
                                {0, 1, 0, -2}};

struct CartPole : LawOf<4, 1> {
  double reach;
  Four gain;
  UniformRange factor;

  static State Start(Random& random) {
    return {random.Uniform(-1, 1), random.Uniform(-0.05, 0.05),
            random.Uniform(-kWidestAngle, kWidestAngle), random.Uniform(-0.05, 0.05)};
  }

  [[nodiscard]] State Move(const State& from, const Action& action, double seconds) const {
    const auto slope = [&](const State& s) {
      constexpr double kShare = kPoleMass / kMass;
      const SineAndCosine pole = SinCos(s[2]);
      const double push =
          kFullForce / kMass * action[0] + kShare * kHalfLength * s[3] * s[3] * pole.sine;
      const double turn = (kGravity * pole.sine - push * pole.cosine) /
                          (kHalfLength * (4.0 / 3 - kShare * pole.cosine * pole.cosine));
      return State{s[1], push - kShare * kHalfLength * turn * pole.cosine, s[3], turn};
    };
    return RungeKutta(from, slope, seconds, reach);
  }

  static double Reward(const State& s, const Action& /*action*/) {
    return Exponential(-s[0] * s[0] - s[2] * s[2]);
  }

  static bool Failed(const State& s) {
    return std::abs(s[0]) > 9.6 || std::abs(s[2]) > kWidestAngle;
  }

  [[nodiscard]] Feedback Controller(Random random, double /*step*/) const {
    Four drawn = gain;
    for (double& value : drawn) value *= factor.Draw(random);
    return [drawn](std::span<const double> state, std::span<double> action) {
      action[0] = -std::inner_product(drawn.begin(), drawn.end(), state.begin(), 0.0);
    };
  }
};

}  // namespace

std::unique_ptr<System> MakeCartPole(const SystemOrder& order) {
  const bool authors = order.parameters.Switch("authors");
  const CartPole law{
      {.longest_substep = kStep, .noise = {0, NoiseShape::kUniform}},
      authors ? 0.0 : 1.0,
      authors ? LqrGain(kAuthorsLinear) : Along(Four{}, LqrGain(Linearized()), 1 / kFullForce),
      order.parameters.Range("gain")};
  SystemInfo info = order.Info({"x", "velocity", "angle", "rate"}, {"force"}, kStep, 200);
  info.plan_seconds = 1;
  info.terminates = true;
  return MakeSimulator(law, std::move(info), order.options);
}

}  // namespace farstep::internal
