// The rigid body of Mahony, Kumar and Corke (2012), with the constants of Lambert et al. (2022).
// z points down.
#include "systems/catalogue.h"
#include "systems/law.h"

namespace farstep::internal {
namespace {

constexpr double kStep = 0.05;
constexpr double kGravity = 9.81;
constexpr double kTiltInertia = 2.3951e-5;
constexpr double kYawInertia = 3.2347e-5;
constexpr double kArm = 0.035527 / std::numbers::sqrt2;
constexpr double kSecondArm = 0.065;  // By which the authors multiply the torque as well.
constexpr double kFullPwm = 65535;
constexpr double kDegree = std::numbers::pi / 180;
// A motor's thrust in newtons is kLinear duty + kSquare duty^2.
constexpr double kLinear = 0.35;
constexpr double kSquare = 0.26;

enum Column { kVx, kVy, kVz, kRoll, kPitch, kYaw, kP, kQ, kR, kX, kY, kZ };

struct Airframe {
  bool authors;
  double lift;  // The acceleration along the body's z for a newton of thrust.
  double arm;
  double reach;
  double resting_duty;
};

// PD on roll and pitch. The gains are drawn in the authors' units, PWM counts for a radian and for
// a radian's change in 0.05 s, and are scaled so that the torque is the same with either arm.
Feedback AttitudePd(const Airframe& frame, Random& random, double step) {
  struct Axis {
    double p;
    double d;
    double last_error = 0;
  };
  const double scale = kArm * kSecondArm / frame.arm / kFullPwm;
  std::array<Axis, 2> axes{};
  for (Axis& axis : axes) {
    axis = {scale * random.Uniform(100, 10100), scale * random.Uniform(10, 50010) * kStep / step};
  }
  // The authors' first derivative is taken from an error of 0.
  return [axes, duty = frame.resting_duty, started = frame.authors](
             std::span<const double> state, std::span<double> action) mutable {
    std::array<double, 2> effort{};
    for (std::size_t k = 0; k < 2; ++k) {
      const double error = -state[kRoll + k];
      const double change = error - std::exchange(axes[k].last_error, error);
      effort[k] = axes[k].p * error + (started ? axes[k].d * change : 0);
    }
    started = true;
    const auto [roll, pitch] = effort;
    std::ranges::copy(std::array{duty + pitch - roll, duty - pitch - roll, duty - pitch + roll,
                                 duty + pitch + roll},
                      action.begin());
  };
}

template <std::size_t kStates>
struct Quadrotor : LawOf<kStates, 4> {
  using State = std::array<double, kStates>;
  using Action = std::array<double, 4>;

  Airframe frame;

  static State Start(Random& random) {
    State state{};
    for (const Column c : {kVx, kVy, kVz, kP, kQ, kR}) state[c] = random.Uniform(-0.01, 0.01);
    for (const Column c : {kRoll, kPitch}) state[c] = random.Uniform(-22.5, 22.5) * kDegree;
    return state;
  }

  static State Tidy(State state) {
    state[kYaw] = WrapAngle(state[kYaw]);
    return state;
  }

  [[nodiscard]] State Move(const State& from, Action f, double seconds) const {
    for (double& duty : f) duty *= kLinear + kSquare * duty;
    const double lift = frame.lift * (f[0] + f[1] + f[2] + f[3]);
    const double roll_push = frame.arm * (1 / kTiltInertia) * (f[2] + f[3] - f[0] - f[1]);
    const double pitch_push = frame.arm * (1 / kTiltInertia) * (f[0] + f[3] - f[1] - f[2]);
    const double yaw_push = 0.00115 / kYawInertia * (f[0] + f[2] - f[1] - f[3]);
    const auto slope = [&](const State& s) {
      constexpr double kGyroscopic = (kYawInertia - kTiltInertia) / kTiltInertia;
      const SineAndCosine roll = SinCos(s[kRoll]);
      const SineAndCosine pitch = SinCos(s[kPitch]);
      const SineAndCosine yaw = SinCos(s[kYaw]);
      State rate{};
      rate[kVx] = lift * (roll.cosine * pitch.sine * yaw.cosine + roll.sine * yaw.sine);
      rate[kVy] = lift * (roll.cosine * pitch.sine * yaw.sine - roll.sine * yaw.cosine);
      rate[kVz] = lift * roll.cosine * pitch.cosine + kGravity;
      rate[kYaw] = (s[kQ] * roll.sine + s[kR] * roll.cosine) / pitch.cosine;
      rate[kRoll] = s[kP] + rate[kYaw] * pitch.sine;
      rate[kPitch] = s[kQ] * roll.cosine - s[kR] * roll.sine;
      rate[kP] = roll_push - kGyroscopic * s[kQ] * s[kR];
      rate[kQ] = pitch_push + kGyroscopic * s[kP] * s[kR];
      rate[kR] = yaw_push;
      for (std::size_t c = kX; c < kStates; ++c) rate[c] = s[c - kX];
      return rate;
    };
    return Tidy(RungeKutta(from, slope, seconds, frame.reach));
  }

  static double Reward(const State& s, const Action& /*action*/) {
    return Exponential(-10 * (s[kRoll] * s[kRoll] + s[kPitch] * s[kPitch]));
  }

  static double Tilt(const State& s) { return std::max(std::abs(s[kRoll]), std::abs(s[kPitch])); }
  static bool Failed(const State& state) { return Tilt(state) > 45 * kDegree; }
  static bool Settled(const State& state) { return Tilt(state) < 5 * kDegree; }

  [[nodiscard]] Feedback Controller(Random random, double step) const {
    return AttitudePd(frame, random, step);
  }
};

template <std::size_t kStates>
std::unique_ptr<System> Make(const SystemOrder& order) {
  const bool authors = order.parameters.Switch("authors");
  const double mass = order.parameters.Number("mass", 0.001, 0.24);
  const double authority = order.parameters.Number("authority", 1e-6, 1);
  const double hover =
      (std::sqrt(kLinear * kLinear + kSquare * mass * kGravity) - kLinear) / (2 * kSquare);
  const Quadrotor<kStates> law{
      {.longest_substep = kStep / (authors ? 10 : 2),
       .action_low = authors ? 0 : std::max(hover - authority, 0.0),
       .action_high = authors ? 1 : std::min(hover + authority, 1.0),
       .noise = {1e-4}},
      authors ? Airframe{true, 1 / mass, kArm * kSecondArm, 0, 16383 / kFullPwm}
              : Airframe{false, -1 / mass, kArm, 1, hover}};
  SystemInfo info =
      order.Info({"vx", "vy", "vz", "roll", "pitch", "yaw", "p", "q", "r", "x", "y", "z"},
                 {"motor1", "motor2", "motor3", "motor4"}, kStep, 500);
  info.schema.state.resize(kStates);
  info.schema.angles = {{.name = "yaw"}};
  info.plan_seconds = 0.5;
  info.terminates = true;
  return MakeSimulator(law, std::move(info), order.options);
}

}  // namespace

std::unique_ptr<System> MakeQuadrotor(const SystemOrder& order) {
  return order.parameters.Switch("position") ? Make<12>(order) : Make<9>(order);
}

}  // namespace farstep::internal
