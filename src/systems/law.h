// Turns the equations for one state into a simulator that runs many.
//
// A law derives from LawOf, and has:
//   State Move(State, Action, double seconds) const    one substep of the integrator
//   State Start(Random&) const
#ifndef FARSTEP_SYSTEMS_LAW_H_
#define FARSTEP_SYSTEMS_LAW_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>

#include "kernels/buffer.h"
#include "kernels/elementary.h"
#include "systems/simulator.h"

namespace farstep::internal {

// Its functions are what a law does unless it has its own.
template <std::size_t kStates, std::size_t kActions>
struct LawOf {
  using State = std::array<double, kStates>;
  using Action = std::array<double, kActions>;

  double longest_substep = 0;  // Seconds.
  double action_low = -1;
  double action_high = 1;
  OwnNoise noise;

  static double Reward(const State& /*next*/, const Action& /*action*/) { return 0; }
  static bool Failed(const State& /*state*/) { return false; }
  static bool Settled(const State& /*state*/) { return true; }
  static State Tidy(const State& state) { return state; }
  static Feedback Controller(Random /*random*/, double /*step*/) { return {}; }
};

inline double Clip(double value, double low, double high) {
  value = value < low ? low : value;
  return value > high ? high : value;
}

// Into [-pi, pi].
inline double WrapAngle(double angle) {
  constexpr double kTurn = 2 * std::numbers::pi;
  return angle - kTurn * ((angle * (1 / kTurn) + kRoundingShift) - kRoundingShift);
}

template <std::size_t kSize>
std::array<double, kSize> Along(std::array<double, kSize> state,
                                const std::array<double, kSize>& slope, double seconds) {
  for (std::size_t k = 0; k < kSize; ++k) state[k] += seconds * slope[k];
  return state;
}

// One classical Runge-Kutta step. With a `reach` of 0 its four slopes are the same: Euler's step.
template <class State, class Slope>
State RungeKutta(const State& state, const Slope& slope, double seconds, double reach = 1) {
  const State k1 = slope(state);
  const State k2 = slope(Along(state, k1, reach * seconds / 2));
  const State k3 = slope(Along(state, k2, reach * seconds / 2));
  const State k4 = slope(Along(state, k3, reach * seconds));
  return Along(state, Along(Along(Along(k1, k2, 2), k3, 2), k4, 1), seconds / 6);
}

template <class Array>
Array ReadLane(const double* first, std::size_t lanes) {
  Array values{};
  for (std::size_t k = 0; k != values.size(); ++k) values[k] = first[k * lanes];
  return values;
}

template <class Law>
typename Law::Action ReadAction(const Law& law, const double* first, std::size_t lanes) {
  auto action = ReadLane<typename Law::Action>(first, lanes);
  for (double& value : action) value = Clip(value, law.action_low, law.action_high);
  return action;
}

// These copy the law, so that no store can change it.
template <class Law>
[[gnu::flatten]] FARSTEP_VECTORIZED void MoveLanes(const Law& shared, double seconds, double* state,
                                                   const double* action, std::size_t lanes) {
  const Law law = shared;
  FARSTEP_INDEPENDENT_LANES
  for (std::size_t l = 0; l < lanes; ++l) {
    const auto next = law.Move(ReadLane<typename Law::State>(state + l, lanes),
                               ReadAction(law, action + l, lanes), seconds);
    for (std::size_t k = 0; k < next.size(); ++k) state[k * lanes + l] = next[k];
  }
}

template <class Law>
[[gnu::flatten]] FARSTEP_VECTORIZED void RewardLanes(const Law& shared, double weight,
                                                     const double* state, const double* action,
                                                     std::size_t lanes, double* reward) {
  const Law law = shared;
  FARSTEP_INDEPENDENT_LANES
  for (std::size_t l = 0; l < lanes; ++l) {
    reward[l] = weight * law.Reward(ReadLane<typename Law::State>(state + l, lanes),
                                    ReadAction(law, action + l, lanes));
  }
}

template <class Law>
class LawSimulator final : public Simulator {
 public:
  LawSimulator(const Law& law, SystemInfo info, const SystemOptions& options)
      : Simulator(Bounded(law, std::move(info)), options, law.noise),
        law_(law),
        substeps_(std::ceil(step() / law.longest_substep * (1 - 1e-9))) {}

  void Advance(double* state, const double* action, std::size_t lanes) const override {
    for (int k = 0; k < substeps_; ++k) MoveLanes(law_, step() / substeps_, state, action, lanes);
  }
  void Reward(const double* next_state, const double* action, std::size_t lanes,
              double* reward) const override {
    RewardLanes(law_, stretch(), next_state, action, lanes, reward);
  }
  void Terminated(const double* state, std::size_t lanes, std::uint8_t* ended) const override {
    for (std::size_t l = 0; l < lanes; ++l) {
      ended[l] = law_.Failed(ReadLane<State>(state + l, lanes));
    }
  }
  [[nodiscard]] Feedback OwnController(std::uint64_t seed) const override {
    return law_.Controller(Random(seed), step());
  }
  [[nodiscard]] bool Settled() const override {
    return law_.Settled(ReadLane<State>(now().data(), 1));
  }

 private:
  using State = typename Law::State;

  static SystemInfo Bounded(const Law& law, SystemInfo info) {
    info.action_low.assign(info.schema.action.size(), law.action_low);
    info.action_high.assign(info.schema.action.size(), law.action_high);
    return info;
  }
  void Start(Random& random, std::span<double> state) override {
    std::ranges::copy(law_.Start(random), state.begin());
  }
  void Tidy(std::span<double> state) const override {
    std::ranges::copy(law_.Tidy(ReadLane<State>(state.data(), 1)), state.begin());
  }

  Law law_;
  int substeps_;
};

template <class Law>
std::unique_ptr<System> MakeSimulator(const Law& law, SystemInfo info,
                                      const SystemOptions& options) {
  return std::make_unique<LawSimulator<Law>>(law, std::move(info), options);
}

}  // namespace farstep::internal

#endif  // FARSTEP_SYSTEMS_LAW_H_
