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

SacBlock::SacBlock(const Network& actor, const Twins& critics, const Twins& targets,
                   RowLayout layout, std::size_t used, std::size_t batch_size)
    : layout_(layout),
      used_(used),
      lanes_(Padded(used)),
      shares_(lanes_),
      transitions_(layout.width() * lanes_),
      noise_(2 * layout.actions * lanes_),
      offsets_(layout.actions * lanes_),
      actions_(offsets_),
      log_densities_(offsets_),
      targets_(lanes_),
      terms_(lanes_),
      actor_(actor, lanes_, 1),
      critic_{ForwardPass(critics[0], lanes_, 1), ForwardPass(critics[1], lanes_, 1)},
      target_{ForwardPass(targets[0], lanes_), ForwardPass(targets[1], lanes_)},
      actor_back_(actor_, 1),
      critic_back_{BackwardPass(critic_[0], 1), BackwardPass(critic_[1], 1)},
      sums_{.count = static_cast<double>(used)} {
  std::fill_n(shares_.begin(), used, 1 / static_cast<float>(batch_size));
}

FARSTEP_VECTORIZED const float* SacBlock::Draw(std::size_t row, const float* noise) {
  const std::size_t lanes = lanes_;
  const std::size_t count = actions_.size();
  std::copy_n(&transitions_[row * lanes], layout_.features * lanes, actor_.inputs(0));
  const float* head = actor_.Run(0);
  float* sum = log_densities_.data();
  Squash(head, head + count, noise, count, offsets_.data(), actions_.data(), sum);
  for (std::size_t first = lanes; first < count; first += lanes) {
    for (std::size_t l = 0; l < lanes; ++l) sum[l] += sum[first + l];
  }
  return head;
}

SacBlock::Values SacBlock::Judge(Passes& passes, const float* actions, std::size_t row) {
  Values values{};
  for (std::size_t k = 0; k < 2; ++k) {
    float* state = std::copy_n(actions, actions_.size(), passes[k].inputs(0));
    std::copy_n(&transitions_[row * lanes_], layout_.features * lanes_, state);
    values[k] = passes[k].Run(0);
  }
  return values;
}

FARSTEP_VECTORIZED void SacBlock::FindTargets(float discount, float temperature) {
  Draw(layout_.next(), noise_.data());
  const Values values = Judge(target_, actions_.data(), layout_.next());
  const float* reward = &transitions_[layout_.reward() * lanes_];
  const float* continues = &transitions_[layout_.continues() * lanes_];
  FARSTEP_INDEPENDENT_LANES
  for (std::size_t l = 0; l < lanes_; ++l) {
    const float value = Lower(values[0][l], values[1][l]) - temperature * log_densities_[l];
    targets_[l] = reward[l] + discount * continues[l] * value;
  }
}

FARSTEP_VECTORIZED void SacBlock::DifferentiateActor(float temperature) {
  const std::size_t lanes = lanes_;
  const std::size_t count = actions_.size();
  const float* log_deviation = Draw(layout_.state(), &noise_[count]) + count;
  const Values values = Judge(critic_, actions_.data(), layout_.state());
  float* first = critic_back_[0].output_gradient();
  float* second = critic_back_[1].output_gradient();
  FARSTEP_INDEPENDENT_LANES
  for (std::size_t l = 0; l < lanes; ++l) {
    const float share = shares_[l];
    first[l] = values[0][l] < values[1][l] ? share : 0;
    second[l] = share - first[l];
    terms_[l] = Lower(values[0][l], values[1][l]);
  }
  sums_.value = Sum(terms_, used_);
  sums_.log_density = Sum(log_densities_, used_);

  const Values slopes = {critic_back_[0].RunFixed(0, layout_.actions),
                         critic_back_[1].RunFixed(0, layout_.actions)};
  float* gradient = actor_back_.output_gradient();
  for (std::size_t row = 0; row < count; row += lanes) {
    FARSTEP_INDEPENDENT_LANES
    for (std::size_t l = 0; l < lanes; ++l) {
      const std::size_t i = row + l;
      const float action = actions_[i];
      const float heat = temperature * shares_[l];
      // By u, where the action is tanh u, and log p holds -log(1 - tanh^2 u).
      const float by_mean =
          2 * heat * action - (slopes[0][i] + slopes[1][i]) * (1 - action * action);
      const float by_log = by_mean * offsets_[i] - heat;
      const float unless_low = log_deviation[i] < kLeastLogDeviation ? 0 : by_log;
      gradient[i] = by_mean;
      gradient[count + i] = log_deviation[i] > kMostLogDeviation ? 0 : unless_low;
    }
  }
  actor_back_.Reset();
  actor_back_.Run(0, 0);
}

FARSTEP_VECTORIZED void SacBlock::DifferentiateCritics() {
  const Values values = Judge(critic_, transitions_.data(), layout_.state());
  sums_.squared_error = 0;
  for (std::size_t k = 0; k < 2; ++k) {
    float* gradient = critic_back_[k].output_gradient();
    FARSTEP_INDEPENDENT_LANES
    for (std::size_t l = 0; l < lanes_; ++l) {
      const float error = values[k][l] - targets_[l];
      gradient[l] = shares_[l] * error;
      terms_[l] = error * error;
    }
    sums_.squared_error += Sum(terms_, used_) / 2;
    critic_back_[k].Reset();
    critic_back_[k].Run(0, 0);
  }
}

void SacBlock::Run(float discount, float temperature) {
  FindTargets(discount, temperature);
  DifferentiateActor(temperature);
  // Last, as the weight gradient reads the critics' activations from this evaluation.
  DifferentiateCritics();
}

}  // namespace farstep::internal
