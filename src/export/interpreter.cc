#include "export/interpreter.h"

#include <algorithm>
#include <cmath>

namespace farstep::internal {
namespace {

void MultiplyRow(const std::vector<double>& row, const std::vector<double>& matrix,
                 std::vector<double>& result) {
  std::ranges::fill(result, 0.0);
  const std::size_t width = result.size();
  for (std::size_t k = 0; k < row.size(); ++k) {
    const double factor = row[k];
    for (std::size_t i = 0; factor != 0 && i < width; ++i) {
      result[i] += factor * matrix[k * width + i];
    }
  }
}

}  // namespace

Interpreter::Interpreter(const Program& program) : program_(&program) {
  for (const Operation& operation : program) {
    results_.emplace_back(operation.op == Op::kConstant ? 0 : operation.size);
  }
}

void Interpreter::Set(Value input, std::span<const double> numbers) {
  std::ranges::copy(numbers.first(input.size()), results_[input.id].begin());
}

const std::vector<double>& Interpreter::At(std::size_t id) const {
  const Operation& operation = (*program_)[id];
  return operation.op == Op::kConstant ? operation.numbers : results_[id];
}

double Interpreter::Element(const Operation& operation, std::size_t i) const {
  const auto x = [&](std::size_t k) {
    const std::vector<double>& operand = At(operation.operands[k]);
    return operand[operand.size() == 1 ? 0 : i];
  };
  switch (operation.op) {
    case Op::kGather:
      return At(operation.operands[0])[operation.indices[i]];
    case Op::kAdd:
      return x(0) + x(1);
    case Op::kSubtract:
      return x(0) - x(1);
    case Op::kMultiply:
      return x(0) * x(1);
    case Op::kDivide:
      return x(0) / x(1);
    case Op::kIfLess:
      return x(0) < x(1) ? x(2) : x(3);
    case Op::kSqrt:
      return std::sqrt(x(0));
    case Op::kSin:
      return std::sin(x(0));
    case Op::kCos:
      return std::cos(x(0));
    case Op::kAtan:
      return std::atan(x(0));
    case Op::kRound:
      return std::nearbyint(x(0));
    case Op::kRelu:
      return x(0) < 0 ? 0 : x(0);
    case Op::kSigmoid:
      return 1 / (1 + std::exp(-x(0)));
    case Op::kTanh:
      return std::tanh(x(0));
    default:
      return x(0);
  }
}

void Interpreter::Run(const Indices& schedule) {
  for (const std::size_t id : schedule) {
    const Operation& operation = (*program_)[id];
    std::vector<double>& result = results_[id];
    if (operation.op == Op::kProduct) {
      MultiplyRow(At(operation.operands[0]), At(operation.operands[1]), result);
    } else if (operation.op == Op::kJoin) {
      auto end = result.begin();
      for (const std::size_t part : operation.operands) end = std::ranges::copy(At(part), end).out;
    } else if (!operation.operands.empty()) {
      for (std::size_t i = 0; i < result.size(); ++i) result[i] = Element(operation, i);
    }
  }
}

std::vector<double> Interpreter::Call(const Function& function,
                                      const std::vector<std::span<const double>>& arguments) {
  for (std::size_t k = 0; k < arguments.size(); ++k) Set(function.inputs[k].value, arguments[k]);
  Run(Schedule(function.results()));
  return Get(function.outputs.front().value);
}

}  // namespace farstep::internal
