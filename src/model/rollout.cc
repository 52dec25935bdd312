#include "model/rollout.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/activation.h"

namespace farstep::internal {

Rollout::Rollout(const Ensemble& ensemble, std::size_t lanes, Propagation propagation)
    : ensemble_(&ensemble),
      lanes_(lanes),
      propagation_(propagation),
      combined_(ensemble.space().size() * lanes),
      outputs_(ensemble.schema.output.size() * lanes) {
  steppers_.reserve(ensemble.members.size());
  for (const Dynamics& member : ensemble.members) {
    member_states_.push_back(steppers_.emplace_back(member, lanes).state());
  }
  if (propagation == Propagation::kExpectation) return;
  const std::size_t targets = ensemble.members.front().targets();
  streams_.resize(lanes, Random(0));
  picks_.resize(lanes);
  variances_.resize(Padded(targets * lanes));
  noise_.resize(targets * lanes);
}

void Rollout::Seed(std::uint64_t seed, std::size_t first_window) {
  for (std::size_t l = 0; l < streams_.size(); ++l) {
    streams_[l] = Random(seed).Fork(first_window + l);
    picks_[l] = streams_[l].Below(steppers_.size());
  }
}

void Rollout::Start(const double* observation) {
  for (Stepper& stepper : steppers_) stepper.Start(observation);
}

void Rollout::Step(const double* action) {
  for (Stepper& stepper : steppers_) stepper.Step(action);
}

void Rollout::Correct(const double* observation) {
  for (Stepper& stepper : steppers_) stepper.Correct(observation);
}

void Rollout::Propagate() {
  if (propagation_ != Propagation::kExpectation) {
    Sample();
    Share();
  } else {
    Average();
    if (!ensemble_->independent && steppers_.size() > 1) Share();
  }
}

void Rollout::Average() {
  state_ = steppers_.size() > 1 ? combined_.data() : member_states_.front();
  if (steppers_.size() > 1) ensemble_->space().Mean(member_states_, combined_.data(), lanes_);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    double sum = 0;
    for (const Stepper& stepper : steppers_) sum += stepper.outputs()[i];
    outputs_[i] = sum / static_cast<double>(steppers_.size());
  }
}

void Rollout::Share() {
  for (Stepper& stepper : steppers_) std::ranges::copy(combined_, stepper.state());
}

// Takes each lane from its member, and adds that member's process noise.
void Rollout::Sample() {
  const StateSpace& space = ensemble_->space();
  const std::size_t first_output = space.tangent_size() * lanes_;
  for (std::size_t l = 0; l < lanes_ && propagation_ == Propagation::kTs1; ++l) {
    picks_[l] = streams_[l].Below(steppers_.size());
  }
  std::ranges::fill(noise_, 0.0);
  for (std::size_t m = 0; m < steppers_.size(); ++m) {
    const Dynamics& member = ensemble_->members[m];
    if (member.form.gaussian) {
      std::copy_n(steppers_[m].head() + member.variance_row() * lanes_, noise_.size(),
                  variances_.begin());
      BoundVariance(variances_.data(), variances_.size(), variances_.data(), nullptr);
    }
    for (std::size_t l = 0; l < lanes_; ++l) {
      if (picks_[l] != m) continue;
      for (std::size_t k = 0; member.form.gaussian && k < member.targets(); ++k) {
        const std::size_t i = k * lanes_ + l;
        noise_[i] =
            member.scaling.target_scale[k] * std::sqrt(variances_[i]) * streams_[l].Normal();
      }
      for (std::size_t i = l; i < combined_.size(); i += lanes_)
        combined_[i] = member_states_[m][i];
      for (std::size_t i = l; i < outputs_.size(); i += lanes_) {
        outputs_[i] = steppers_[m].outputs()[i] + noise_[first_output + i];
      }
    }
  }
  space.Plus(combined_.data(), noise_.data(), combined_.data(), lanes_);
  state_ = combined_.data();
}

void Sweep(const Ensemble& ensemble, std::span<const Window> windows, const SweepOptions& options,
           Team& team, const std::function<void(const SweepStep&)>& visit) {
  constexpr std::size_t kStepsBetweenPolls = 64;
  const std::size_t count = windows.size();
  const std::size_t lanes = count < 4 ? 1 : std::min(Padded(CeilDivide(count, 4)), 4 * kVector);
  const std::size_t blocks = CeilDivide(count, lanes);
  const std::size_t shares = std::min(blocks, kSweepShares);
  std::vector<std::optional<Rollout>> rollouts(team.size());
  team.For(shares, [&](std::size_t share, std::size_t worker) {
    std::optional<Rollout>& kept = rollouts[worker];
    Rollout& rollout = kept ? *kept : kept.emplace(ensemble, lanes, options.propagation);
    LogSource source(ensemble.members.front(), lanes);
    for (std::size_t block = share; block < blocks; block += shares) {
      const std::size_t first = block * lanes;
      source.Reset(windows.subspan(first, std::min(lanes, count - first)), options.past_rows);
      rollout.Seed(options.seed, first);
      const std::size_t steps = std::ranges::max(source.windows(), {}, &Window::steps).steps;
      Unroll(rollout, source, steps, [&](std::size_t step) {
        if (step % kStepsBetweenPolls == 0) team.Poll();
        rollout.Propagate();
        visit({share, first, step, source, rollout});
      });
    }
  });
}

}  // namespace farstep::internal
