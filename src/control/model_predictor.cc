#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "control/predictor.h"
#include "kernels/activation.h"
#include "model/stepper.h"

namespace farstep::internal {
namespace {

class ModelParticles : public Particles {
 public:
  ModelParticles(const std::vector<Dynamics>& members, const std::vector<Stepper>& filters,
                 std::size_t count, Propagation propagation, std::size_t lanes)
      : members_(members),
        filters_(filters),
        propagation_(propagation),
        lanes_(lanes),
        stepper_of_(count),
        variances_(members.front().space.tangent_size() * lanes),
        noise_(variances_.size()) {
    steppers_.reserve(count);
    for (std::size_t k = 0; k < count; ++k) steppers_.emplace_back(MemberOf(k), lanes);
  }

  void Start(Random noise) override {
    random_ = noise;
    std::iota(stepper_of_.begin(), stepper_of_.end(), 0);
    for (std::size_t k = 0; k < steppers_.size(); ++k)
      steppers_[k].Branch(filters_[k % filters_.size()]);
  }

  void Step(const double* actions) override {
    if (propagation_ == Propagation::kTs1) Reshuffle();
    for (std::size_t k = 0; k < steppers_.size(); ++k) {
      steppers_[k].Step(actions);
      if (propagation_ != Propagation::kExpectation && MemberOf(k).form.gaussian)
        AddNoise(MemberOf(k), steppers_[k]);
    }
  }

  const double* states(std::size_t particle) override {
    return steppers_[stepper_of_[particle]].state();
  }
  const double* outputs(std::size_t particle) override {
    return steppers_[stepper_of_[particle]].outputs();
  }

 private:
  [[nodiscard]] const Dynamics& MemberOf(std::size_t stepper) const {
    return members_[stepper % members_.size()];
  }

  // Deals the particles out to the members again. Hidden states stay with their members.
  void Reshuffle() {
    const std::size_t size = members_.front().space.size() * lanes_;
    for (std::size_t left = steppers_.size(); left > 1; --left) {
      std::size_t& one = stepper_of_[left - 1];
      std::size_t& other = stepper_of_[random_.Below(left)];
      if (one == other) continue;
      std::swap_ranges(steppers_[one].state(), steppers_[one].state() + size,
                       steppers_[other].state());
      std::swap(one, other);
    }
  }

  void AddNoise(const Dynamics& member, Stepper& stepper) {
    BoundVariance(stepper.head() + member.variance_row() * lanes_, variances_.size(),
                  variances_.data(), nullptr);
    for (std::size_t k = 0; k < member.space.tangent_size(); ++k) {
      const double draw = member.scaling.target_scale[k] * random_.Normal();
      for (std::size_t i = k * lanes_; i < (k + 1) * lanes_; ++i)
        noise_[i] = draw * std::sqrt(variances_[i]);
    }
    member.space.Plus(stepper.state(), noise_.data(), stepper.state(), lanes_);
  }

  const std::vector<Dynamics>& members_;
  const std::vector<Stepper>& filters_;
  Propagation propagation_;
  std::size_t lanes_;
  std::vector<Stepper> steppers_;
  std::vector<std::size_t> stepper_of_;  // By particle.
  Random random_{0};
  Floats variances_;
  Doubles noise_;
};

class ModelPredictor : public Predictor {
 public:
  ModelPredictor(const Ensemble& model, const Settings& settings)
      : members_(model.members.begin(),
                 model.members.begin() + std::min(settings.particles(), model.members.size())),
        particles_(settings.particles()),
        propagation_(settings.options.propagation) {
    filters_.reserve(members_.size());
    for (Dynamics& member : members_) {
      member.step.SetPrecision(settings.options.precision);
      filters_.emplace_back(member, 1);
    }
  }

  void Start(std::span<const double> observation) override {
    for (Stepper& filter : filters_) filter.Start(observation.data());
  }
  void Step(std::span<const double> action) override {
    for (Stepper& filter : filters_) filter.Step(action.data());
  }
  void Correct(std::span<const double> observation) override {
    for (Stepper& filter : filters_) {
      filter.Correct(observation.data());
      // An estimate that has diverged would stay so for good.
      const std::span estimate(filter.state(), observation.size());
      if (!std::ranges::all_of(estimate, [](double value) { return std::isfinite(value); }))
        filter.Start(observation.data());
    }
  }

  [[nodiscard]] std::unique_ptr<Particles> MakeParticles(std::size_t lanes) const override {
    return std::make_unique<ModelParticles>(members_, filters_, particles_, propagation_, lanes);
  }

 private:
  std::vector<Dynamics> members_;  // Those that have a particle.
  std::vector<Stepper> filters_;
  std::size_t particles_;
  Propagation propagation_;
};

}  // namespace

std::unique_ptr<Predictor> MakePredictor(const Ensemble& model, const Settings& settings) {
  return std::make_unique<ModelPredictor>(model, settings);
}

}  // namespace farstep::internal
