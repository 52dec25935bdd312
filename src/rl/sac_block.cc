#include "rl/sac_block.h"

#include <algorithm>
#include <numeric>

#include "kernels/elementary.h"
#include "kernels/gaussian.h"

namespace farstep::internal {
namespace {

// Unlike std::min, it keeps a NaN on either side.
inline float Lower(float a, float b) { return (a < b ? a : b) + 0 * a; }

double Sum(const Floats& values, std::size_t count) {
  return std::reduce(values.data(), values.data() + count, 0.0F);
}

}  // namespace

void SacSums::operator+=(const SacSums& other) {
  count += other.count;
  squared_error += other.squared_error;
  value += other.value;
  log_density += other.log_density;
}

SacBlock::Twin::Twin(const Network& weights, const Network& slow_weights, std::size_t lanes)
    : critic(weights, lanes, 1),
      target(slow_weights, lanes),
      back(critic, 1),
      drawn_values(lanes),
      targets(lanes),
      squares(lanes) {}

SacBlock::SacBlock(const Network& actor, const Twins& critics, const Twins& targets,
                   RowLayout layout, std::size_t used, std::size_t batch_size)
    : layout_(layout),
      used_(used),
      lanes_(Padded(used)),
      shares_(lanes_),
      transitions_(layout.width() * lanes_),
      noise_(2 * layout.actions * lanes_),
      offsets_(layout.actions * lanes_),
      next_{offsets_, offsets_},
      drawn_(next_),
      lower_values_(lanes_),
      actor_(actor, lanes_, 1),
      actor_back_(actor_, 1),
      twins_{Twin(critics[0], targets[0], lanes_), Twin(critics[1], targets[1], lanes_)} {
  std::fill_n(shares_.begin(), used, 1 / static_cast<float>(batch_size));
  for (BackwardPass* pass : {&actor_back_, &twins_[0].back, &twins_[1].back}) pass->UseLanes(used);
}

FARSTEP_VECTORIZED void SacBlock::Sample(std::size_t row, const float* noise, Draw& draw) {
  const std::size_t lanes = lanes_;
  const std::size_t count = offsets_.size();
  std::copy_n(&transitions_[row * lanes], layout_.features * lanes, actor_.inputs(0));
  head_ = actor_.Run(0);
  float* sum = draw.log_densities.data();
  Squash(head_, head_ + count, noise, count, offsets_.data(), draw.actions.data(), sum);
  for (std::size_t first = lanes; first < count; first += lanes) {
    for (std::size_t l = 0; l < lanes; ++l) sum[l] += sum[first + l];
  }
}

void SacBlock::Act() {
  Sample(layout_.next(), noise_.data(), next_);
  Sample(layout_.state(), &noise_[offsets_.size()], drawn_);
}

const float* SacBlock::Value(ForwardPass& pass, const float* actions, std::size_t row) {
  float* state = std::copy_n(actions, offsets_.size(), pass.inputs(0));
  std::copy_n(&transitions_[row * lanes_], layout_.features * lanes_, state);
  return pass.Run(0);
}

void SacBlock::Judge(std::size_t twin) {
  Twin& own = twins_[twin];
  own.next_values = Value(own.target, next_.actions.data(), layout_.next());
  std::copy_n(Value(own.critic, drawn_.actions.data(), layout_.state()), lanes_,
              own.drawn_values.begin());
  std::fill_n(own.back.output_gradient(), lanes_, 1.0F);
  own.slopes = own.back.RunFixed(0, layout_.actions);
  // Last, as the weight gradient reads the activations of this evaluation.
  own.logged_values = Value(own.critic, transitions_.data(), layout_.state());
}

FARSTEP_VECTORIZED void SacBlock::DifferentiateCritic(std::size_t twin, float discount,
                                                      float temperature) {
  Twin& own = twins_[twin];
  const float* reward = &transitions_[layout_.reward() * lanes_];
  const float* continues = &transitions_[layout_.continues() * lanes_];
  float* gradient = own.back.output_gradient();
  FARSTEP_INDEPENDENT_LANES
  for (std::size_t l = 0; l < lanes_; ++l) {
    const float value = Lower(twins_[0].next_values[l], twins_[1].next_values[l]) -
                        temperature * next_.log_densities[l];
    own.targets[l] = reward[l] + discount * continues[l] * value;
    const float error = own.logged_values[l] - own.targets[l];
    gradient[l] = shares_[l] * error;
    own.squares[l] = error * error;
  }
  own.back.Reset();
  own.back.Run(0, 0);
}

FARSTEP_VECTORIZED void SacBlock::DifferentiateActor(float temperature) {
  const std::size_t lanes = lanes_;
  const std::size_t count = offsets_.size();
  const auto& [first, second] = twins_;
  const float* log_deviation = head_ + count;
  float* gradient = actor_back_.output_gradient();
  std::ranges::transform(first.drawn_values, second.drawn_values, lower_values_.begin(), Lower);
  for (std::size_t row = 0; row < count; row += lanes) {
    FARSTEP_INDEPENDENT_LANES
    for (std::size_t l = 0; l < lanes; ++l) {
      const std::size_t i = row + l;
      const float action = drawn_.actions[i];
      const std::array slopes{first.slopes[i], second.slopes[i]};
      const float slope = first.drawn_values[l] < second.drawn_values[l] ? slopes[0] : slopes[1];
      // The action is tanh u, and log p holds -log(1 - tanh^2 u).
      const float by_u = shares_[l] * (2 * temperature * action - slope * (1 - action * action));
      const float by_log = by_u * offsets_[i] - shares_[l] * temperature;
      const float unless_low = log_deviation[i] < kLeastLogDeviation ? 0 : by_log;
      gradient[i] = by_u;
      gradient[count + i] = log_deviation[i] > kMostLogDeviation ? 0 : unless_low;
    }
  }
  actor_back_.Reset();
  actor_back_.Run(0, 0);
}

SacSums SacBlock::sums() const {
  return {.count = static_cast<double>(used_),
          .squared_error = (Sum(twins_[0].squares, used_) + Sum(twins_[1].squares, used_)) / 2,
          .value = Sum(lower_values_, used_),
          .log_density = Sum(drawn_.log_densities, used_)};
}

}  // namespace farstep::internal
