#include "data/state_space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <stdexcept>

#include "data/rotation.h"
#include "kernels/buffer.h"
#include "kernels/elementary.h"

namespace farstep::internal {
namespace {

using Block = StateSpace::Block;
using Kind = StateSpace::Kind;
constexpr double kTurn = 2 * std::numbers::pi;

Vector4 GetQuaternion(const Block& block, const double* state, std::size_t lane,
                      std::size_t lanes) {
  const auto at = [&](std::size_t k) { return state[block.columns[k] * lanes + lane]; };
  return {at(0), at(1), at(2), at(3)};
}

void SetQuaternion(const Block& block, const Vector4& q, double* state, std::size_t lane,
                   std::size_t lanes) {
  for (std::size_t k = 0; k < 4; ++k) state[block.columns[k] * lanes + lane] = q[k];
}

template <class Real>
Vector3 GetVector(const Real* first, std::size_t lanes) {
  return {first[0], first[lanes], first[2 * lanes]};
}

template <class Real>
void SetVector(const Vector3& v, Real* first, std::size_t lanes) {
  for (std::size_t k = 0; k < 3; ++k) first[k * lanes] = static_cast<Real>(v[k]);
}

void AddVector(const Vector3& v, double sign, float* first, std::size_t lanes) {
  for (std::size_t k = 0; k < 3; ++k) first[k * lanes] += static_cast<float>(sign * v[k]);
}

double Wrapped(double angle, double period) {
  return angle - period * std::nearbyint(angle / period);
}

inline void Subtract(const Block& block, const double* to, const double* from, double* out,
                     std::size_t lanes) {
  const std::size_t at = block.columns[0] * lanes;
  for (std::size_t l = 0; l < lanes; ++l) out[l] = to[at + l] - from[at + l];
  if (block.kind != Kind::kAngle) return;
  for (std::size_t l = 0; l < lanes; ++l) out[l] = Wrapped(out[l], block.period);
}

}  // namespace

StateSpace::StateSpace(const Schema& schema) : size_(schema.state.size()) {
  std::map<std::string, std::size_t> unclaimed;
  for (std::size_t c = 0; c < size_; ++c) unclaimed[schema.state[c]] = c;
  const auto claim = [&](const std::string& name) {
    const auto found = unclaimed.extract(name);
    if (found.empty()) {
      throw std::invalid_argument(fmt::format(
          "\"{}\" is named as an angle or in a quaternion, but is not a state column or is named "
          "twice. Add it to the state, and name it once.",
          name));
    }
    return found.mapped();
  };
  for (const Angle& angle : schema.angles) {
    blocks_.push_back({.kind = Kind::kAngle,
                       .name = angle.name,
                       .columns = {claim(angle.name)},
                       .period = angle.degrees ? 360 : kTurn});
  }
  for (const auto& [w, x, y, z] : schema.quaternions) {
    blocks_.push_back({.kind = Kind::kQuaternion,
                       .name = fmt::format("{},{},{},{}", w, x, y, z),
                       .columns = {claim(w), claim(x), claim(y), claim(z)}});
  }
  for (const auto& [name, column] : unclaimed)
    blocks_.push_back({.name = name, .columns = {column}});
  std::ranges::sort(blocks_, {}, [](const Block& block) { return block.columns[0]; });
  for (Block& block : blocks_) {
    block.channel = tangent_size_;
    block.feature = feature_size_;
    tangent_size_ += block.channels();
    feature_size_ += block.features();
  }
}

const Block& StateSpace::BlockOfChannel(std::size_t channel) const {
  return *std::prev(std::ranges::upper_bound(blocks_, channel, {}, &Block::channel));
}

std::vector<double> StateSpace::Zero() const {
  std::vector<double> state(size_);
  for (const Block& block : blocks_) {
    if (block.kind == Kind::kQuaternion) state[block.columns[0]] = 1;
  }
  return state;
}

void StateSpace::Normalize(double* state, std::size_t lanes) const {
  for (const Block& block : blocks_) {
    for (std::size_t l = 0; block.kind == Kind::kQuaternion && l < lanes; ++l) {
      SetQuaternion(block, Normalized(GetQuaternion(block, state, l, lanes)), state, l, lanes);
    }
  }
}

void StateSpace::WrapLike(std::span<const double> lowest, std::span<const double> highest,
                          double* state) const {
  for (const Block& block : blocks_) {
    if (block.kind != Kind::kAngle) continue;
    const std::size_t c = block.columns[0];
    const double slack = 0.01 * block.period;
    const auto fits = [&](double middle) {
      return std::max(middle - lowest[c], highest[c] - middle) <= block.period / 2 + slack;
    };
    const double middle = fits(0) ? 0 : block.period / 2;
    if (fits(middle)) state[c] = middle + Wrapped(state[c] - middle, block.period);
  }
}

template <class Real>
[[gnu::flatten]] FARSTEP_VECTORIZED void StateSpace::Features(const double* state,
                                                              const double* center,
                                                              const double* gain, Real* features,
                                                              std::size_t lanes) const {
  for (const Block& block : blocks_) {
    const double* value = state + block.columns[0] * lanes;
    const auto set = [&](std::size_t k, std::size_t lane, double feature) {
      const std::size_t f = block.feature + k;
      features[f * lanes + lane] = static_cast<Real>((feature - center[f]) * gain[f]);
    };
    if (block.kind == Kind::kReal) {
      for (std::size_t l = 0; l < lanes; ++l) set(0, l, value[l]);
    } else if (block.kind == Kind::kAngle) {
      const double unit = kTurn / block.period;
      FARSTEP_INDEPENDENT_LANES
      for (std::size_t l = 0; l < lanes; ++l) {
        const SineAndCosine wave = SinCos(value[l] * unit);
        set(0, l, wave.cosine);
        set(1, l, wave.sine);
      }
    } else {
      FARSTEP_INDEPENDENT_LANES
      for (std::size_t l = 0; l < lanes; ++l) {
        const auto matrix = Matrix(GetQuaternion(block, state, l, lanes));
        for (std::size_t k = 0; k < 9; ++k) set(k, l, matrix[k / 3][k % 3]);
      }
    }
  }
}
template void StateSpace::Features(const double*, const double*, const double*, float*,
                                   std::size_t) const;
template void StateSpace::Features(const double*, const double*, const double*, double*,
                                   std::size_t) const;

[[gnu::flatten]] FARSTEP_VECTORIZED void StateSpace::FeaturesAdjoint(const double* state,
                                                                     const double* gain,
                                                                     const float* feature_gradient,
                                                                     float* state_gradient,
                                                                     std::size_t lanes) const {
  for (const Block& block : blocks_) {
    float* out = state_gradient + block.channel * lanes;
    const auto get = [&](std::size_t k, std::size_t lane) {
      const std::size_t f = block.feature + k;
      return feature_gradient[f * lanes + lane] * static_cast<float>(gain[f]);
    };
    if (block.kind == Kind::kReal) {
      for (std::size_t l = 0; l < lanes; ++l) out[l] += get(0, l);
    } else if (block.kind == Kind::kAngle) {
      const double unit = kTurn / block.period;
      FARSTEP_INDEPENDENT_LANES
      for (std::size_t l = 0; l < lanes; ++l) {
        const SineAndCosine wave = SinCos(state[block.columns[0] * lanes + l] * unit);
        out[l] += static_cast<float>(unit * (get(1, l) * wave.cosine - get(0, l) * wave.sine));
      }
    } else {
      // A turn e moves each row r of the matrix by r x e.
      FARSTEP_INDEPENDENT_LANES
      for (std::size_t l = 0; l < lanes; ++l) {
        const auto matrix = Matrix(GetQuaternion(block, state, l, lanes));
#pragma GCC unroll 3
        for (std::size_t r = 0; r < 3; ++r) {
          const Vector3 row_gradient{get(3 * r, l), get(3 * r + 1, l), get(3 * r + 2, l)};
          AddVector(Cross(row_gradient, matrix[r]), 1, out + l, lanes);
        }
      }
    }
  }
}

[[gnu::flatten]] FARSTEP_VECTORIZED void StateSpace::Plus(const double* state, const double* change,
                                                          double* sum, std::size_t lanes) const {
  for (const Block& block : blocks_) {
    const double* by = change + block.channel * lanes;
    if (block.kind != Kind::kQuaternion) {
      const std::size_t at = block.columns[0] * lanes;
      for (std::size_t l = 0; l < lanes; ++l) sum[at + l] = state[at + l] + by[l];
      continue;
    }
    FARSTEP_INDEPENDENT_LANES
    for (std::size_t l = 0; l < lanes; ++l) {
      const Vector4 q = GetQuaternion(block, state, l, lanes);
      SetQuaternion(block, Compose(q, Exp(GetVector(by + l, lanes))), sum, l, lanes);
    }
  }
}

[[gnu::flatten]] FARSTEP_VECTORIZED void StateSpace::PlusAdjoint(const double* change,
                                                                 float* gradient,
                                                                 float* change_gradient,
                                                                 std::size_t lanes) const {
  std::copy_n(gradient, tangent_size_ * lanes, change_gradient);
  for (const Block& block : blocks_) {
    if (block.kind != Kind::kQuaternion) continue;
    FARSTEP_INDEPENDENT_LANES
    for (std::size_t l = 0; l < lanes; ++l) {
      const std::size_t at = block.channel * lanes + l;
      const Vector3 v = GetVector(change + at, lanes);
      const Vector3 g = GetVector(gradient + at, lanes);
      const Turn turn(Dot(v, v));
      SetVector(Rodrigues(v, turn.sine, turn.versine, g), gradient + at, lanes);
      SetVector(Rodrigues(v, turn.versine, turn.remainder, g), change_gradient + at, lanes);
    }
  }
}

FARSTEP_VECTORIZED void StateSpace::Minus(const double* to, const double* from, double* change,
                                          std::size_t lanes) const {
  for (const Block& block : blocks_) {
    double* out = change + block.channel * lanes;
    if (block.kind != Kind::kQuaternion) {
      Subtract(block, to, from, out, lanes);
      continue;
    }
    for (std::size_t l = 0; l < lanes; ++l) {
      const Vector4 back = Conjugate(GetQuaternion(block, from, l, lanes));
      SetVector(Log(Compose(back, GetQuaternion(block, to, l, lanes))), out + l, lanes);
    }
  }
}

FARSTEP_VECTORIZED void StateSpace::MinusAdjoint(const double* change, const float* change_gradient,
                                                 float* from_gradient, std::size_t lanes) const {
  for (const Block& block : blocks_) {
    const std::size_t at = block.channel * lanes;
    if (block.kind != Kind::kQuaternion) {
      for (std::size_t l = at; l < at + lanes; ++l) from_gradient[l] -= change_gradient[l];
      continue;
    }
    for (std::size_t l = at; l < at + lanes; ++l) {
      const Vector3 v = GetVector(change + l, lanes);
      const Turn turn(Dot(v, v));
      // The inverse Jacobian's (1 - (t/2) cot(t/2)) / t^2.
      const double b =
          Dot(v, v) < 1e-4 ? 1.0 / 12 : (1 - turn.sine / (2 * turn.versine)) / Dot(v, v);
      AddVector(Rodrigues(v, 0.5, b, GetVector(change_gradient + l, lanes)), -1, from_gradient + l,
                lanes);
    }
  }
}

FARSTEP_VECTORIZED void StateSpace::Difference(const double* to, const double* from,
                                               double* difference, std::size_t lanes) const {
  for (const Block& block : blocks_) {
    if (block.kind != Kind::kQuaternion) {
      Subtract(block, to, from, difference + block.columns[0] * lanes, lanes);
      continue;
    }
    for (std::size_t l = 0; l < lanes; ++l) {
      const Vector4 b = Normalized(GetQuaternion(block, from, l, lanes));
      const Vector4 a = Aligned(Normalized(GetQuaternion(block, to, l, lanes)), b);
      SetQuaternion(block, {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}, difference, l,
                    lanes);
    }
  }
}

[[gnu::flatten]] FARSTEP_VECTORIZED void StateSpace::AddSquaredDistance(const Block& block,
                                                                        const double* state,
                                                                        const double* target,
                                                                        double weight, double* sums,
                                                                        std::size_t lanes) {
  if (block.kind == Kind::kQuaternion) {
    const Vector4 goal = Normalized(GetQuaternion(block, target, 0, 1));
    FARSTEP_INDEPENDENT_LANES
    for (std::size_t l = 0; l < lanes; ++l) {
      // Unlike 1 - cos, this has no cancellation, and is not upset by a norm that is nearly 1.
      const Vector4 q = Aligned(GetQuaternion(block, state, l, lanes), goal);
      const Vector4 chord{q[0] - goal[0], q[1] - goal[1], q[2] - goal[2], q[3] - goal[3]};
      sums[l] += 4 * weight * Dot(chord, chord);
    }
    return;
  }
  const double* value = state + block.columns[0] * lanes;
  const double goal = target[block.columns[0]];
  const double period = block.period;
  for (std::size_t l = 0; l < lanes; ++l) {
    const double error = period > 0 ? Wrapped(value[l] - goal, period) : value[l] - goal;
    sums[l] += weight * error * error;
  }
}

double StateSpace::Distance(const Block& block, const double* difference, std::size_t lane,
                            std::size_t lanes) {
  if (block.kind != Kind::kQuaternion) return std::abs(difference[block.columns[0] * lanes + lane]);
  const Vector4 chord = GetQuaternion(block, difference, lane, lanes);
  return 4 * std::asin(std::sqrt(Dot(chord, chord)) / 2);
}

FARSTEP_VECTORIZED void StateSpace::Mean(std::span<const double* const> states, double* mean,
                                         std::size_t lanes) const {
  const double share = 1 / static_cast<double>(states.size());
  const double* first = states.front();
  // Summing differences keeps the mean of equal values exact.
  std::fill_n(mean, size_ * lanes, 0.0);
  for (const double* state : states.subspan(1)) {
    for (std::size_t i = 0; i < size_ * lanes; ++i) mean[i] += state[i] - first[i];
  }
  for (std::size_t i = 0; i < size_ * lanes; ++i) mean[i] = first[i] + share * mean[i];

  for (const Block& block : blocks_) {
    for (std::size_t l = 0; !block.real() && l < lanes; ++l) {
      Vector4 sum{};
      if (block.kind == Kind::kAngle) {
        const std::size_t at = block.columns[0] * lanes + l;
        const double unit = kTurn / block.period;
        for (const double* state : states) {
          sum[0] += std::cos((state[at] - first[at]) * unit);
          sum[1] += std::sin((state[at] - first[at]) * unit);
        }
        mean[at] = first[at] + std::atan2(sum[1], sum[0]) / unit;
        continue;
      }
      for (const double* state : states) {
        const Vector4 q = Aligned(GetQuaternion(block, state, l, lanes),
                                  state == first ? GetQuaternion(block, first, l, lanes) : sum);
        for (std::size_t k = 0; k < 4; ++k) sum[k] += q[k];
      }
      SetQuaternion(block, Normalized(sum), mean, l, lanes);
    }
  }
}

}  // namespace farstep::internal
