// The linear family of Lambert et al. (2022).
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "systems/catalogue.h"
#include "systems/simulator.h"

namespace farstep::internal {
namespace {

class StateSpaceSystem final : public Simulator {
 public:
  StateSpaceSystem(SystemInfo info, const SystemOrder& order)
      : Simulator(std::move(info), AtOwnRate(order.options), {0.01, NoiseShape::kUniform}),
        size_(now().size()),
        pole_(order.parameters.Number("pole")),
        coupling_(order.parameters.Switch("regularized") ? 3.0 / size_ : 1),
        input_gain_(order.parameters.Number("input_gain")),
        redrawn_(order.parameters.Switch("redrawn")),
        start_(order.parameters.Range("start")),
        a_(size_ * size_),
        b_(size_),
        c_(order.parameters.Switch("random_c") ? size_ * size_ : 0) {
    DrawMatrices(Random(order.parameters.Whole("matrix_seed", 0, 1e15)));
  }

  [[nodiscard]] const Equations* equations() const override { return c_.empty() ? this : nullptr; }

  // A is upper triangular, so each row can be overwritten in turn.
  void Advance(double* state, const double* action, std::size_t lanes) const override {
    for (std::size_t i = 0; i < size_; ++i) {
      double* row = state + i * lanes;
      for (std::size_t l = 0; l < lanes; ++l) {
        row[l] = pole_ * row[l] + b_[i] * std::clamp(action[l], -1.0, 1.0);
      }
      for (std::size_t j = i + 1; j < size_; ++j) {
        const double weight = a_[i * size_ + j];
        for (std::size_t l = 0; l < lanes; ++l) row[l] += weight * state[j * lanes + l];
      }
    }
  }

  void Reward(const double* next_state, const double* /*action*/, std::size_t lanes,
              double* reward) const override {
    std::fill_n(reward, lanes, 0.0);
    for (const double* row = next_state; row < next_state + size_ * lanes; row += lanes) {
      for (std::size_t l = 0; l < lanes; ++l) reward[l] -= row[l] * row[l];
    }
  }

  void Terminated(const double* /*state*/, std::size_t lanes, std::uint8_t* ended) const override {
    std::fill_n(ended, lanes, 0);
  }

 private:
  void DrawMatrices(Random random) {
    for (double& value : a_) value = coupling_ * random.Uniform(-1, 1);
    for (double& value : b_) value = input_gain_ * random.Uniform(-1, 1);
    for (double& value : c_) value = random.Uniform(-1, 1);
  }

  void Start(Random& random, std::span<double> state) override {
    if (redrawn_) DrawMatrices(random.Fork(0));
    for (double& value : state) value = start_.Draw(random);
  }

  void Observe(std::span<double> observed) const override {
    const std::span<const double> state = now();
    for (std::size_t i = 0; i < size_; ++i) {
      observed[i] = c_.empty()
                        ? state[i]
                        : std::inner_product(state.begin(), state.end(), &c_[i * size_], 0.0);
    }
  }

  std::size_t size_;
  double pole_;
  double coupling_;
  double input_gain_;
  bool redrawn_;
  UniformRange start_;
  std::vector<double> a_;  // Read above the diagonal only.
  std::vector<double> b_;
  std::vector<double> c_;  // Empty for the identity.
};

}  // namespace

std::unique_ptr<System> MakeStateSpaceSystem(const SystemOrder& order) {
  std::vector<std::string> names(order.parameters.Whole("dimension", 1, 1000));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("state[{}]", i);
  SystemInfo info = order.Info(std::move(names), {"action"}, 1, 100);
  info.action_low = {-1};
  info.action_high = {1};
  return std::make_unique<StateSpaceSystem>(std::move(info), order);
}

}  // namespace farstep::internal
