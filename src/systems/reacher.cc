// The encodings and the controller of the arm that farstep._reacher simulates.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "systems/catalogue.h"
#include "systems/wrapper.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kJoints = 5;

class Reacher final : public SystemWrapper {
 public:
  Reacher(std::unique_ptr<System> arm, const SystemOrder& order)
      : SystemWrapper(std::move(arm)),
        trig_(order.parameters.Switch("encoding", "angles", "trig")),
        authors_(order.parameters.Switch("authors")),
        raw_(info().schema.state.size()) {
    SystemInfo& info = changed_info();
    info.name = order.name;
    info.built_in = true;
    info.terminates = false;
    info.schema.state.clear();
    const auto add = [&](const char* name, std::size_t count) {
      for (std::size_t i = 0; i < count; ++i) {
        info.schema.state.push_back(fmt::format("{}[{}]", name, i));
      }
    };
    add(trig_ ? "cos" : "angle", kJoints);
    add("sin", trig_ ? kJoints : 0);
    add("rate", kJoints);
    for (const char* name : {"goal", "offset"}) add(name, order.parameters.Switch("goal") ? 3 : 0);
    if (!authors_) return;
    info.action_low.assign(kJoints, -std::numeric_limits<double>::infinity());
    info.action_high.assign(kJoints, std::numeric_limits<double>::infinity());
  }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    inner().Reset(seed, raw_);
    Encode(state);
  }

  Transition Step(std::span<const double> action, std::span<double> state) override {
    const Transition transition = inner().Step(action, raw_);
    Encode(state);
    return transition;
  }

  [[nodiscard]] Feedback OwnController(std::uint64_t seed) const override {
    struct Joint {
      double p;
      double i;
      double d;
      double target;
      double memory = 0;  // The integral, or for the authors the last error.
    };
    Random random(seed);
    std::array<Joint, kJoints> joints{};
    for (Joint& joint : joints) {
      joint = {random.Uniform(0, 5), random.Uniform(), random.Uniform(), random.Uniform(-1, 1)};
      joint.i *= 0.5 * joint.p;  // The shoulder is unstable from about 0.9 p.
    }
    return [joints, trig = trig_, authors = authors_, step = *info().schema.step](
               std::span<const double> state, std::span<double> action) mutable {
      for (std::size_t k = 0; k < kJoints; ++k) {
        auto& [p, i, d, target, memory] = joints[k];
        if (authors) {
          const double error = target - (trig ? state[k] : std::cos(state[k]));
          action[k] = p * error + d * (error - std::exchange(memory, error));
          continue;
        }
        const double error = target - (trig ? std::atan2(state[kJoints + k], state[k]) : state[k]);
        // More than 0.2 s on the rate would make the wrist chatter at 125 Hz.
        action[k] = p * error + i * memory - 0.2 * d * state[(trig ? 2 : 1) * kJoints + k];
        if (std::abs(action[k]) < 1) memory += step * error;  // No wind-up at the bounds.
      }
    };
  }

 private:
  // From the angles, their rates, the goal and the tip's offset from it.
  void Encode(std::span<double> state) const {
    const std::size_t extra = trig_ ? kJoints : 0;
    std::copy_n(raw_.begin(), state.size() - extra, state.begin() + extra);
    for (std::size_t k = 0; k < extra; ++k) {
      state[k] = std::cos(raw_[k]);
      state[kJoints + k] = std::sin(raw_[k]);
    }
  }

  bool trig_;
  bool authors_;
  std::vector<double> raw_;
};

}  // namespace

std::unique_ptr<System> MakeReacher(const SystemOrder& order) {
  return std::make_unique<Reacher>(
      HoldActions(order.Gym("farstep._reacher:farstep/Reacher-v0"), order.options), order);
}

}  // namespace farstep::internal
