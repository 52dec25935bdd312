#include "farstep/policy.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "rl/columns.h"
#include "rl/filter.h"
#include "rl/policy_parts.h"

namespace farstep {
namespace {

void CheckRow(const char* kind, std::span<const double> row,
              const std::vector<std::string>& names) {
  if (row.size() != names.size()) {
    throw std::invalid_argument(
        fmt::format("The {} has {} values. The policy needs {}.", kind, row.size(), names.size()));
  }
  const auto bad = std::ranges::find_if(row, [](double value) { return !std::isfinite(value); });
  if (bad == row.end()) return;
  throw std::invalid_argument(fmt::format("The {} \"{}\" is {}. Give the policy a finite number.",
                                          kind, names[bad - row.begin()], *bad));
}

class Driver {
 public:
  Driver(Policy policy, const SystemInfo& system, std::optional<std::uint64_t> seed)
      : policy_(std::move(policy)),
        match_(internal::MatchColumns(policy_.schema(), system)),
        seed_(seed),
        state_(match_.states.size()) {}

  void operator()(std::span<const double> state, std::span<double> action) {
    if (!runner_) {
      if (seed_) seed_ = internal::Random(*seed_).Fork((*episodes_)++).Bits();
      runner_.emplace(policy_, seed_);
    }
    for (std::size_t c = 0; c < state_.size(); ++c) state_[c] = state[match_.states[c]];
    const std::span<const double> chosen = runner_->Act(state_);
    for (std::size_t k = 0; k < chosen.size(); ++k) action[match_.actions[k]] = chosen[k];
  }

 private:
  Policy policy_;
  internal::ColumnMatch match_;
  std::optional<std::uint64_t> seed_;
  // Each episode starts from a copy, and the copies share this count.
  std::shared_ptr<std::atomic<std::uint64_t>> episodes_ =
      std::make_shared<std::atomic<std::uint64_t>>(0);
  std::optional<PolicyRunner> runner_;
  std::vector<double> state_;
};

}  // namespace

Policy::Policy(std::shared_ptr<const internal::PolicyParts> parts) : parts_(std::move(parts)) {}

Policy internal::Snapshot(const Model& filter, Actor actor, std::string description) {
  actor.network.SetPrecision(Precision::kFloat32);
  return Policy(
      std::make_shared<PolicyParts>(filter.history() > 0 ? filter : NoFilter(filter.schema()),
                                    std::move(actor), std::move(description)));
}

const Schema& Policy::schema() const { return parts_->filter.schema(); }
const std::string& Policy::description() const { return parts_->description; }
std::span<const double> Policy::action_low() const { return parts_->actor.low; }
std::span<const double> Policy::action_high() const { return parts_->actor.high; }

std::optional<Model> Policy::filter() const {
  return parts_->filter.history() > 0 ? std::optional(parts_->filter) : std::nullopt;
}

Feedback Policy::Drive(const SystemInfo& system,
                       std::optional<std::uint64_t> exploration_seed) const {
  return Driver(*this, system, exploration_seed);
}

struct PolicyRunner::Impl {
  Impl(Policy run, std::optional<std::uint64_t> seed)
      : policy(std::move(run)),
        filter(policy.parts().filter),
        pass(policy.parts().actor, 1),
        features(policy.parts().actor.scale.origin.size()),
        action(policy.schema().action.size()) {
    if (seed) random.emplace(*seed);
  }

  Policy policy;
  internal::Filter filter;
  internal::ActorPass pass;
  std::optional<internal::Random> random;
  std::vector<float> features;
  std::vector<double> action;
  bool started = false;
};

PolicyRunner::PolicyRunner(const Policy& policy, std::optional<std::uint64_t> exploration_seed)
    : impl_(std::make_unique<Impl>(policy, exploration_seed)) {}
PolicyRunner::PolicyRunner(const PolicyRunner& other)
    : impl_(std::make_unique<Impl>(*other.impl_)) {}
PolicyRunner::~PolicyRunner() = default;

PolicyRunner& PolicyRunner::operator=(const PolicyRunner& other) {
  if (this != &other) *impl_ = *other.impl_;
  return *this;
}

void PolicyRunner::Reset() { impl_->started = false; }

std::span<const double> PolicyRunner::Act(std::span<const double> state) {
  Impl& run = *impl_;
  CheckRow("state", state, run.policy.schema().state);
  if (std::exchange(run.started, true)) {
    run.filter.Update(run.action.data(), state.data());
  } else {
    run.filter.Start(state.data());
  }
  run.policy.parts().actor.scale.Features(run.filter.state().data(), run.features.data(), 1);
  run.pass.Run(run.features.data(), run.random ? &*run.random : nullptr);
  if (!internal::AllFinite(run.pass.actions())) {
    Reset();
    throw std::runtime_error(
        "The policy overflowed, and has no action for this state. Check the state's units.");
  }
  std::ranges::copy(run.pass.actions(), run.action.begin());
  return run.pass.actions();
}

void PolicyRunner::Override(std::span<const double> action) {
  CheckRow("action", action, impl_->policy.schema().action);
  std::ranges::copy(action, impl_->action.begin());
}

std::span<const double> PolicyRunner::state() const { return impl_->filter.state(); }

}  // namespace farstep
