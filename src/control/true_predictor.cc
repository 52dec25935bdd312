#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "control/predictor.h"

namespace farstep::internal {
namespace {

class TrueParticle : public Particles {
 public:
  TrueParticle(const Equations& equations, const std::vector<double>& estimate, std::size_t lanes)
      : equations_(equations),
        estimate_(estimate),
        lanes_(lanes),
        states_(estimate.size() * lanes) {}

  void Start(Random /*noise*/) override {
    for (std::size_t c = 0; c < estimate_.size(); ++c)
      std::fill_n(&states_[c * lanes_], lanes_, estimate_[c]);
  }
  void Step(const double* actions) override { equations_.Advance(states_.data(), actions, lanes_); }

  const double* states(std::size_t /*particle*/) override { return states_.data(); }
  const double* outputs(std::size_t /*particle*/) override { return nullptr; }

 private:
  const Equations& equations_;
  const std::vector<double>& estimate_;
  std::size_t lanes_;
  Doubles states_;
};

class TruePredictor : public Predictor {
 public:
  explicit TruePredictor(const System& system)
      : equations_(EquationsOf(system)), estimate_(system.info().schema.state.size()) {}

  void Start(std::span<const double> observation) override {
    std::ranges::copy(observation, estimate_.begin());
  }
  void Step(std::span<const double> action) override {
    equations_.Advance(estimate_.data(), action.data(), 1);
  }
  void Correct(std::span<const double> observation) override { Start(observation); }

  [[nodiscard]] std::unique_ptr<Particles> MakeParticles(std::size_t lanes) const override {
    return std::make_unique<TrueParticle>(equations_, estimate_, lanes);
  }

 private:
  const Equations& equations_;
  std::vector<double> estimate_;
};

}  // namespace

std::unique_ptr<Predictor> MakePredictor(const System& system) {
  return std::make_unique<TruePredictor>(system);
}

const Equations& EquationsOf(const System& system) {
  if (system.equations() != nullptr) return *system.equations();
  throw std::invalid_argument(
      fmt::format("The equations and the reward of \"{}\" are not known. Give a model or learn "
                  "one, with a target or a learned reward.",
                  system.info().name));
}

}  // namespace farstep::internal
