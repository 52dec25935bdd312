#include "export/derivative.h"

#include <algorithm>
#include <optional>

namespace farstep::internal {
namespace {

using Slope = std::optional<Value>;  // Empty for zero.

Value OrZeros(const Slope& slope, Value of) { return slope ? *slope : Zeros(of, of.size()); }

Slope Sum(const Slope& a, const Slope& b) {
  if (a && b) return *a + *b;
  return a ? a : b;
}

template <class Factor>
Slope Times(const Slope& slope, const Factor& factor) {
  return slope ? Slope(*slope * factor) : slope;
}

Value JoinSlopes(const std::vector<Value>& parts, const std::vector<Slope>& slopes) {
  std::vector<Value> filled(parts.size());
  std::ranges::transform(slopes, parts, filled.begin(), OrZeros);
  return Join(filled);
}

// The slope of y = op(x[0], x[1], ...), given the slopes dx, of which at least one is not zero.
Slope Rule(Value y, const std::vector<Value>& x, const std::vector<Slope>& dx) {
  switch (y.operation().op) {
    case Op::kInput:
    case Op::kConstant:
    case Op::kFreeze:
    case Op::kRound:
      return {};
    case Op::kGather:
      return Gather(*dx[0], y.operation().indices);
    case Op::kJoin:
      return JoinSlopes(x, dx);
    case Op::kProduct:
      return MatrixProduct(*dx[0], x[1]);
    case Op::kCast:
      return Cast(*dx[0], y.operation().type);
    case Op::kAdd:
      return Sum(dx[0], dx[1]);
    case Op::kSubtract:
      return dx[0] && dx[1] ? *dx[0] - *dx[1] : Sum(dx[0], Times(dx[1], -1));
    case Op::kMultiply:
      return Sum(Times(dx[0], x[1]), Times(dx[1], x[0]));
    case Op::kDivide:
      return *Sum(dx[0], Times(dx[1], -1 * y)) / x[1];
    case Op::kIfLess:
      if (!dx[2] && !dx[3]) return {};
      return IfLess(x[0], x[1], OrZeros(dx[2], x[2]), OrZeros(dx[3], x[3]));
    case Op::kSqrt:
      return *dx[0] * (0.5 / y);
    case Op::kSin:
      return *dx[0] * Apply(Op::kCos, x);
    case Op::kCos:
      return *dx[0] * (-1 * Apply(Op::kSin, x));
    case Op::kAtan:
      return *dx[0] / (1 + x[0] * x[0]);
    case Op::kRelu:
      return IfLess(Lift(y, 0), y, *dx[0], 0);
    case Op::kSigmoid:
      return *dx[0] * (y * (1 - y));
    case Op::kTanh:
      return *dx[0] * (1 - y * y);
  }
  return {};
}

}  // namespace

Derivative Differentiate(const std::vector<Value>& results, const std::vector<Value>& inputs) {
  Program& program = *results.front().program;
  std::vector<Slope> slopes(program.size());
  const Indices order = Schedule(results);
  const Value direction = Input(program, Join(inputs).size());
  std::size_t first = 0;
  for (const Value input : inputs) {
    slopes[input.id] = Slice(direction, first, input.size());
    first += input.size();
  }
  for (const std::size_t id : order) {
    std::vector<Value> x;
    std::vector<Slope> dx;
    for (const std::size_t operand : program[id].operands) {
      x.push_back({&program, operand});
      dx.push_back(slopes[operand]);
    }
    if (std::ranges::none_of(dx, &Slope::has_value)) continue;
    Slope& slope = slopes[id] = Rule({&program, id}, x, dx);
    // The slope of an operand that was repeated is repeated too.
    if (slope && slope->size() < program[id].size) {
      slope = Gather(*slope, Indices(program[id].size));
    }
  }
  std::vector<Slope> of_results(results.size());
  std::ranges::transform(results, of_results.begin(), [&](Value y) { return slopes[y.id]; });
  return {direction, JoinSlopes(results, of_results)};
}

}  // namespace farstep::internal
