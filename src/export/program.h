// The lowered form: a list of operations on vectors, each of which uses only earlier ones.
#ifndef FARSTEP_EXPORT_PROGRAM_H_
#define FARSTEP_EXPORT_PROGRAM_H_

#include <concepts>
#include <cstddef>
#include <deque>
#include <string>
#include <vector>

namespace farstep::internal {

using Indices = std::vector<std::size_t>;

// The operands are a, b, c and d.
enum class Op {
  kInput,
  kConstant,
  kGather,   // a[indices]
  kJoin,     // The operands end to end.
  kProduct,  // The row a times the constant row-major matrix b.
  // The rest go element by element, and repeat an operand of size 1.
  kCast,
  kFreeze,  // a, with no derivative.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kIfLess,  // a < b ? c : d
  kSqrt,
  kSin,
  kCos,
  kAtan,
  kRound,  // Ties go to even.
  kRelu,
  kSigmoid,
  kTanh,
};

enum class Type { kDouble, kFloat };

struct Operation {
  Op op;
  Type type;
  std::size_t size;
  Indices operands;
  Indices indices;              // Of kGather.
  std::vector<double> numbers;  // Of kConstant.
};

using Program = std::deque<Operation>;

// The result of one operation. The functions below append to its program. An empty result is a
// constant, so nothing that runs or prints a program meets an operation of size 0.
struct Value {
  Program* program = nullptr;
  std::size_t id = 0;

  [[nodiscard]] const Operation& operation() const { return (*program)[id]; }
  [[nodiscard]] std::size_t size() const { return operation().size; }
};

struct Port {
  std::string name;
  Value value;
  bool whole = false;  // It is one whole number.
};

struct Function {
  std::string name;
  std::vector<Port> inputs;
  std::vector<Port> outputs;

  [[nodiscard]] std::vector<Value> results() const;
};

Value Append(Program& program, Operation operation);
Value Input(Program& program, std::size_t size);

// A value in the program of `like`, and of its type.
Value Lift(Value like, std::vector<double> numbers);
inline Value Lift(Value like, double number) { return Lift(like, std::vector{number}); }
inline Value Lift(Value /*like*/, Value value) { return value; }
inline Value Zeros(Value like, std::size_t size) { return Lift(like, std::vector<double>(size)); }

Value Gather(Value from, Indices indices);
Value Slice(Value from, std::size_t first, std::size_t count);
Value Join(const std::vector<Value>& parts);
// `base`, with element at[k] taken from values[k].
Value Replace(Value base, const Indices& at, Value values);
Value MatrixProduct(Value row, Value matrix);
Value Cast(Value value, Type type);
Value Apply(Op op, const std::vector<Value>& operands);

// The other operands may be values, numbers or vectors of numbers.
template <class B, class C, class D>
Value IfLess(Value a, const B& b, const C& c, const D& d) {
  return Apply(Op::kIfLess, {a, Lift(a, b), Lift(a, c), Lift(a, d)});
}

template <class A, class B>
concept HasValue = std::same_as<A, Value> || std::same_as<B, Value>;

template <class A, HasValue<A> B>
Value Binary(Op op, const A& a, const B& b) {
  if constexpr (std::same_as<A, Value>) {
    return Apply(op, {a, Lift(a, b)});
  } else {
    return Apply(op, {Lift(b, a), b});
  }
}
template <class A, HasValue<A> B>
Value operator+(const A& a, const B& b) {
  return Binary(Op::kAdd, a, b);
}
template <class A, HasValue<A> B>
Value operator-(const A& a, const B& b) {
  return Binary(Op::kSubtract, a, b);
}
template <class A, HasValue<A> B>
Value operator*(const A& a, const B& b) {
  return Binary(Op::kMultiply, a, b);
}
template <class A, HasValue<A> B>
Value operator/(const A& a, const B& b) {
  return Binary(Op::kDivide, a, b);
}

// The operations that `results` need, in order.
Indices Schedule(const std::vector<Value>& results);
// For each operation of the program, whether it depends on one of `inputs`.
std::vector<bool> DependsOn(const std::vector<Value>& inputs);

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_PROGRAM_H_
