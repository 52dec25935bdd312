#include "export/program.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace farstep::internal {
namespace {

Indices Range(std::size_t first, std::size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

Value AppendOn(const std::vector<Value>& operands, Op op, std::size_t size, Indices indices = {}) {
  Operation operation{op, operands.front().operation().type, size, {}, std::move(indices)};
  for (const Value operand : operands) operation.operands.push_back(operand.id);
  return Append(*operands.front().program, std::move(operation));
}

}  // namespace

std::vector<Value> Function::results() const {
  std::vector<Value> values(outputs.size());
  std::ranges::transform(outputs, values.begin(), &Port::value);
  return values;
}

Value Append(Program& program, Operation operation) {
  if (operation.size == 0) operation = {Op::kConstant, operation.type, 0};
  program.push_back(std::move(operation));
  return {&program, program.size() - 1};
}

Value Input(Program& program, std::size_t size) {
  return Append(program, {Op::kInput, Type::kDouble, size});
}

Value Lift(Value like, std::vector<double> numbers) {
  const std::size_t size = numbers.size();
  return Append(*like.program,
                {Op::kConstant, like.operation().type, size, {}, {}, std::move(numbers)});
}

Value Gather(Value from, Indices indices) {
  if (indices == Range(0, from.size())) return from;
  if (from.operation().op == Op::kGather) {
    for (std::size_t& index : indices) index = from.operation().indices[index];
    return Gather({from.program, from.operation().operands[0]}, std::move(indices));
  }
  const std::size_t size = indices.size();
  return AppendOn({from}, Op::kGather, size, std::move(indices));
}

Value Slice(Value from, std::size_t first, std::size_t count) {
  return Gather(from, Range(first, count));
}

Value Join(const std::vector<Value>& parts) {
  std::vector<Value> filled = parts;
  std::erase_if(filled, [](Value part) { return part.size() == 0; });
  if (filled.size() < 2) return filled.empty() ? parts.front() : filled.front();
  std::size_t size = 0;
  for (const Value part : filled) size += part.size();
  return AppendOn(filled, Op::kJoin, size);
}

Value Replace(Value base, const Indices& at, Value values) {
  Indices sources = Range(0, base.size());
  if (at.size() == base.size()) {
    for (std::size_t k = 0; k < at.size(); ++k) sources[at[k]] = k;
    return Gather(values, std::move(sources));
  }
  for (std::size_t k = 0; k < at.size(); ++k) sources[at[k]] = base.size() + k;
  return Gather(Join({base, values}), std::move(sources));
}

Value MatrixProduct(Value row, Value matrix) {
  return AppendOn({row, matrix}, Op::kProduct, matrix.size() / row.size());
}

Value Cast(Value value, Type type) {
  return Append(*value.program, {Op::kCast, type, value.size(), {value.id}});
}

Value Apply(Op op, const std::vector<Value>& operands) {
  const auto [smallest, largest] = std::ranges::minmax(operands, {}, &Value::size);
  return AppendOn(operands, op, smallest.size() == 0 ? 0 : largest.size());
}

Indices Schedule(const std::vector<Value>& results) {
  const Program& program = *results.front().program;
  std::vector<bool> needed(program.size());
  for (const Value result : results) needed[result.id] = result.size() > 0;
  Indices order;
  for (std::size_t id = program.size(); id-- > 0;) {
    if (!needed[id]) continue;
    order.push_back(id);
    for (const std::size_t operand : program[id].operands) needed[operand] = true;
  }
  std::ranges::reverse(order);
  return order;
}

std::vector<bool> DependsOn(const std::vector<Value>& inputs) {
  const Program& program = *inputs.front().program;
  std::vector<bool> depends(program.size());
  for (const Value input : inputs) depends[input.id] = true;
  for (std::size_t id = 0; id < program.size(); ++id) {
    for (const std::size_t operand : program[id].operands) {
      if (depends[operand]) depends[id] = true;
    }
  }
  return depends;
}

}  // namespace farstep::internal
