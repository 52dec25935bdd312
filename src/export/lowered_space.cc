#include "export/lowered_space.h"

#include <fmt/core.h>

#include <array>
#include <numbers>

namespace farstep::internal {
namespace {

using Kind = StateSpace::Kind;
using Triple = std::array<Value, 3>;
using Rotation = std::array<Value, 4>;

template <std::size_t kParts>
std::array<Value, kParts> Unpack(Value from, const Indices& at) {
  const Value packed = Gather(from, at);
  const std::size_t blocks = at.size() / kParts;
  std::array<Value, kParts> parts;
  for (std::size_t k = 0; k < kParts; ++k) parts[k] = Slice(packed, k * blocks, blocks);
  return parts;
}

Value Pack(const Rotation& q) { return Join({q.begin(), q.end()}); }

// The tiny term takes the place of a series: it keeps sin(t) / t and its derivative finite at 0.
Value Length(Value x, Value y, Value z) {
  return Apply(Op::kSqrt, {x * x + y * y + z * z + 1e-30});
}

Value Inner(const Rotation& a, const Rotation& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

Rotation Stretched(const Rotation& q, Value by) {
  return {q[0] * by, q[1] * by, q[2] * by, q[3] * by};
}

Rotation Unit(const Rotation& q) { return Stretched(q, 1 / Apply(Op::kSqrt, {Inner(q, q)})); }

Rotation Then(const Rotation& first, const Rotation& second) {
  const auto [w, x, y, z] = first;
  const auto [a, b, c, d] = second;
  return {w * a - x * b - y * c - z * d, w * b + x * a + y * d - z * c,
          w * c - x * d + y * a + z * b, w * d + x * c - y * b + z * a};
}

Rotation FromTurn(const Triple& turn) {
  const Value length = Length(turn[0], turn[1], turn[2]);
  const Value half = 0.5 * length;
  const Value factor = Apply(Op::kSin, {half}) / length;
  return {Apply(Op::kCos, {half}), factor * turn[0], factor * turn[1], factor * turn[2]};
}

Value ToTurn(const Rotation& q) {
  const Value sine = Length(q[1], q[2], q[3]);
  const Value factor = 2 * Apply(Op::kAtan, {sine / q[0]}) / sine;
  return Join({factor * q[1], factor * q[2], factor * q[3]});
}

Value MatrixEntries(const Rotation& q) {
  const auto [w, x, y, z] = q;
  const auto diagonal = [](Value a, Value b) { return 1 - 2 * (a * a + b * b); };
  return Join({diagonal(y, z), 2 * (x * y - w * z), 2 * (x * z + w * y),  //
               2 * (x * y + w * z), diagonal(x, z), 2 * (y * z - w * x),  //
               2 * (x * z - w * y), 2 * (y * z + w * x), diagonal(x, y)});
}

Value ShortWay(Value angle, const std::vector<double>& periods) {
  return angle - periods * Apply(Op::kRound, {angle / periods});
}

Value Atan2(Value y, Value x) {
  return Apply(Op::kAtan, {y / x}) +
         IfLess(x, 0, IfLess(y, 0, -std::numbers::pi, std::numbers::pi), 0);
}

// A whole vector, given the elements of the reals, the angles and the quaternions.
Value Arrange(const std::array<const Indices*, 3>& places, const std::vector<Value>& values) {
  Indices at;
  for (const Indices* part : places) at.insert(at.end(), part->begin(), part->end());
  const Value joined = Join(values);
  return Replace(joined, at, joined);
}

}  // namespace

LoweredSpace::LoweredSpace(const StateSpace& space) : space_(&space) {
  constexpr std::size_t kMostFeatures = 9;
  for (std::size_t k = 0; k < kMostFeatures; ++k) {
    for (const StateSpace::Block& block : space.blocks()) {
      Group& curved = block.kind == Kind::kAngle ? angles_ : quaternions_;
      Group& group = block.real() ? reals_ : curved;
      if (k < block.size()) group.columns.push_back(block.columns[k]);
      if (k < block.channels()) group.channels.push_back(block.channel + k);
      if (k < block.features()) group.features.push_back(block.feature + k);
      if (k > 0 || block.kind != Kind::kAngle) continue;
      periods_.push_back(block.period);
      radians_.push_back(2 * std::numbers::pi / block.period);
    }
  }
}

Value LoweredSpace::Normalize(Value state) const {
  return Replace(state, quaternions_.columns, Pack(Unit(Unpack<4>(state, quaternions_.columns))));
}

Value LoweredSpace::WrapLike(std::span<const double> lowest, std::span<const double> highest,
                             Value state) const {
  // Where the library puts 1.75 turns tells which range it uses, if any.
  std::vector<double> probe = space_->Zero();
  for (std::size_t k = 0; k < periods_.size(); ++k) probe[angles_.columns[k]] = 1.75 * periods_[k];
  space_->WrapLike(lowest, highest, probe.data());
  Indices columns;
  std::vector<double> middles;
  std::vector<double> periods;
  for (std::size_t k = 0; k < periods_.size(); ++k) {
    const double landed = probe[angles_.columns[k]];
    if (landed > periods_[k]) continue;
    columns.push_back(angles_.columns[k]);
    middles.push_back(landed < 0 ? 0 : periods_[k] / 2);
    periods.push_back(periods_[k]);
  }
  return Replace(state, columns, middles + ShortWay(Gather(state, columns) - middles, periods));
}

Value LoweredSpace::Features(Value state) const {
  const Value radians = Gather(state, angles_.columns) * radians_;
  return Arrange(
      {&reals_.features, &angles_.features, &quaternions_.features},
      {Gather(state, reals_.columns), Apply(Op::kCos, {radians}), Apply(Op::kSin, {radians}),
       MatrixEntries(Unpack<4>(state, quaternions_.columns))});
}

Value LoweredSpace::Plus(Value state, Value change) const {
  const auto sum = [&](const Group& group) {
    return Gather(state, group.columns) + Gather(change, group.channels);
  };
  const Rotation turn = FromTurn(Unpack<3>(change, quaternions_.channels));
  return Arrange(
      {&reals_.columns, &angles_.columns, &quaternions_.columns},
      {sum(reals_), sum(angles_), Pack(Then(Unpack<4>(state, quaternions_.columns), turn))});
}

Value LoweredSpace::Minus(Value to, Value from) const {
  const Value difference = to - from;
  const auto [w, x, y, z] = Unpack<4>(from, quaternions_.columns);
  const Rotation turn = Then({w, -1 * x, -1 * y, -1 * z}, Unpack<4>(to, quaternions_.columns));
  return Arrange({&reals_.channels, &angles_.channels, &quaternions_.channels},
                 {Gather(difference, reals_.columns),
                  ShortWay(Gather(difference, angles_.columns), periods_), ToTurn(turn)});
}

Value LoweredSpace::Mean(const std::vector<Value>& states) const {
  const Value first = states.front();
  if (states.size() == 1) return first;
  Value offsets = Lift(first, 0);
  Value cosines = Lift(first, 1);
  Value sines = Lift(first, 0);
  Rotation sum = Unpack<4>(first, quaternions_.columns);
  for (const Value state : std::span(states).subspan(1)) {
    const Value offset = state - first;
    offsets = offsets + Gather(offset, reals_.columns);
    const Value radians = Gather(offset, angles_.columns) * radians_;
    cosines = cosines + Apply(Op::kCos, {radians});
    sines = sines + Apply(Op::kSin, {radians});
    const Rotation q = Unpack<4>(state, quaternions_.columns);
    const Rotation aligned = Stretched(q, IfLess(Inner(q, sum), 0, -1, 1));
    for (std::size_t k = 0; k < 4; ++k) sum[k] = sum[k] + aligned[k];
  }
  return Arrange(
      {&reals_.columns, &angles_.columns, &quaternions_.columns},
      {Gather(first, reals_.columns) + offsets / static_cast<double>(states.size()),
       Gather(first, angles_.columns) + Atan2(sines, cosines) / radians_, Pack(Unit(sum))});
}

std::vector<std::string> LoweredSpace::ChannelNames() const {
  std::vector<std::string> names;
  for (const StateSpace::Block& block : space_->blocks()) {
    if (block.kind != Kind::kQuaternion) {
      names.push_back(block.name);
      continue;
    }
    for (const char axis : {'x', 'y', 'z'}) {
      names.push_back(fmt::format("turn_{}({})", axis, block.name));
    }
  }
  return names;
}

}  // namespace farstep::internal
