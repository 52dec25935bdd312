// What the systems with known equations share.
#ifndef FARSTEP_SYSTEMS_SIMULATOR_H_
#define FARSTEP_SYSTEMS_SIMULATOR_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "farstep/system.h"

namespace farstep::internal {

struct OwnNoise {
  double size = 0;
  NoiseShape shape = NoiseShape::kNormal;
};

// Runs its equations on one lane, and adds process noise.
class Simulator : public System, public Equations {
 public:
  // `info` is at the system's own rate.
  Simulator(SystemInfo info, const SystemOptions& options, OwnNoise own_noise);

  [[nodiscard]] const SystemInfo& info() const final { return info_; }
  void Reset(std::uint64_t seed, std::span<double> state) final;
  Transition Step(std::span<const double> action, std::span<double> state) final;
  [[nodiscard]] const Equations* equations() const override { return this; }

 protected:
  virtual void Start(Random& random, std::span<double> state) = 0;
  // Mends a state that noise has moved off its manifold.
  virtual void Tidy(std::span<double> /*state*/) const {}
  virtual void Observe(std::span<double> observed) const {
    std::ranges::copy(state_, observed.begin());
  }

  [[nodiscard]] std::span<const double> now() const { return state_; }
  [[nodiscard]] double step() const { return *info_.schema.step; }
  // The step, over the system's own.
  [[nodiscard]] double stretch() const { return stretch_; }

 private:
  SystemInfo info_;
  double stretch_;
  std::vector<double> noise_;
  NoiseShape noise_shape_;
  std::vector<double> state_;
  Random random_{0};
};

}  // namespace farstep::internal

#endif  // FARSTEP_SYSTEMS_SIMULATOR_H_
