#include "export/c_function.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "export/literals.h"

namespace farstep::internal {
namespace {

const char* Suffix(Type type) { return type == Type::kFloat ? "f" : ""; }

// {0} to {3} are the operands, and {4} is the suffix for the type.
const char* Formula(Op op) {
  switch (op) {
    case Op::kAdd:
      return "{0} + {1}";
    case Op::kSubtract:
      return "{0} - {1}";
    case Op::kMultiply:
      return "{0} * {1}";
    case Op::kDivide:
      return "{0} / {1}";
    case Op::kIfLess:
      return "{0} < {1} ? {2} : {3}";
    case Op::kSqrt:
      return "sqrt{4}({0})";
    case Op::kSin:
      return "sin{4}({0})";
    case Op::kCos:
      return "cos{4}({0})";
    case Op::kAtan:
      return "atan{4}({0})";
    case Op::kRound:
      return "rint{4}({0})";
    case Op::kRelu:
      return "{0} < 0 ? 0 : {0}";
    case Op::kSigmoid:
      return "1 / (1 + exp{4}(-({0})))";
    case Op::kTanh:
      return "tanh{4}({0})";
    default:
      return "{0}";
  }
}

std::string Shifted(std::size_t offset) {
  return offset == 0 ? "i" : fmt::format("{} + i", offset);
}

// Results live in local arrays, each of which is used again once nothing needs what it holds.
class Printer {
 public:
  Printer(const Function& function, const Derivative* derivative, CTables& tables)
      : function_(&function),
        derivative_(derivative),
        program_(function.outputs.front().value.program),
        tables_(&tables),
        uses_(program_->size()) {}

  CFunction Print(const std::string& prefix) {
    std::vector<Value> results = function_->results();
    if (derivative_ != nullptr) results.push_back(derivative_->slope);
    Indices once = Schedule(results);
    const Indices each_column = TakeVarying(once);
    for (const Value result : results) ++uses_[result.id];
    CountUses(once);
    CountUses(each_column);

    std::vector<std::string> parameters = DeclareInputs();
    for (const std::size_t id : once) Compute(id);
    if (derivative_ != nullptr) ComputeColumns(each_column);
    for (const Port& output : function_->outputs) {
      parameters.push_back("double* " + output.name);
      Store(output);
    }
    if (derivative_ != nullptr)
      parameters.emplace_back("double* A, double* B, double* C, double* D");
    return {fmt::format("void {}_{}({})", prefix, function_->name, fmt::join(parameters, ", ")),
            declarations_ + statements_, stack_bytes_};
  }

 private:
  using Shape = std::pair<Type, std::size_t>;

  Indices TakeVarying(Indices& schedule) const {
    if (derivative_ == nullptr) return {};
    const std::vector<bool> varies = DependsOn({derivative_->direction});
    const auto varying =
        std::ranges::stable_partition(schedule, [&](std::size_t id) { return !varies[id]; });
    Indices taken(varying.begin(), varying.end());
    schedule.erase(varying.begin(), varying.end());
    return taken;
  }

  void CountUses(const Indices& schedule) {
    for (const std::size_t id : schedule) {
      for (const std::size_t operand : (*program_)[id].operands) ++uses_[operand];
    }
  }

  std::vector<std::string> DeclareInputs() {
    std::vector<std::string> parameters;
    for (const auto& [name, value, whole] : function_->inputs) {
      parameters.push_back((whole ? "int " : "const double* ") + name);
      if (uses_[value.id] == 0) {
        Line(fmt::format("(void){};", name));
      } else if (whole) {
        Line(fmt::format("{}[0] = {};", Allocate(value.id), name));
      } else {
        names_[value.id] = name;
      }
    }
    return parameters;
  }

  void Line(const std::string& text) { statements_ += indent_ + text + '\n'; }

  std::string Allocate(std::size_t id) {
    const Operation& operation = (*program_)[id];
    std::vector<std::string>& spare = spare_[{operation.type, operation.size}];
    if (spare.empty()) {
      spare.push_back(fmt::format("{}{}", *TypeName(operation.type), arrays_++));
      declarations_ +=
          fmt::format("  {} {}[{}];\n", TypeName(operation.type), spare.back(), operation.size);
      stack_bytes_ += operation.size * (operation.type == Type::kFloat ? 4 : 8);
    }
    names_[id] = spare.back();
    spare.pop_back();
    return names_[id];
  }

  std::string Array(std::size_t id) {
    const Operation& operation = (*program_)[id];
    return operation.op == Op::kConstant ? Table(id, TypeName(operation.type)) : names_.at(id);
  }

  std::string Table(std::size_t id, const char* type) {
    const Operation& operation = (*program_)[id];
    if (!tables_->contains(id)) {
      (*tables_)[id] = fmt::format("static const {} k{}[{}] = {{\n    {}}};\n", type, id,
                                   operation.size, ListText(operation, Suffix(operation.type)));
    }
    return fmt::format("k{}", id);
  }

  std::string Element(std::size_t id, const std::string& index) {
    const Operation& operation = (*program_)[id];
    if (operation.op == Op::kConstant &&
        std::ranges::adjacent_find(operation.numbers, std::not_equal_to()) ==
            operation.numbers.end()) {
      return NumberText(operation.numbers[0], operation.type) + Suffix(operation.type);
    }
    return fmt::format("{}[{}]", Array(id), operation.size == 1 ? "0" : index);
  }

  // Sets `count` elements from `first` on, given the formula for element i of them.
  void Assign(const std::string& array, std::size_t first, std::size_t count,
              const std::function<std::string(const std::string& index)>& formula) {
    Line(count == 1 ? fmt::format("{}[{}] = {};", array, first, formula("0"))
                    : fmt::format("for (int i = 0; i < {}; ++i) {}[{}] = {};", count, array,
                                  Shifted(first), formula("i")));
  }

  std::string Gathered(std::size_t id, const std::string& index) {
    const Operation& operation = (*program_)[id];
    const Indices& at = operation.indices;
    const std::size_t from = operation.operands[0];
    if (at.size() == 1 || (*program_)[from].size == 1) return Element(from, std::to_string(at[0]));
    const auto jumps = [](std::size_t a, std::size_t b) { return b != a + 1; };
    if (std::ranges::adjacent_find(at, jumps) == at.end()) return Element(from, Shifted(at[0]));
    return fmt::format("{}[{}[{}]]", Array(from), Table(id, "int"), index);
  }

  std::string Computed(const Operation& operation, const std::string& index) {
    std::vector<std::string> x(4);
    std::ranges::transform(operation.operands, x.begin(),
                           [&](std::size_t operand) { return Element(operand, index); });
    if (operation.op == Op::kCast) return fmt::format("({}){}", TypeName(operation.type), x[0]);
    return fmt::format(fmt::runtime(Formula(operation.op)), x[0], x[1], x[2], x[3],
                       Suffix(operation.type));
  }

  void Compute(std::size_t id) {
    const Operation& operation = (*program_)[id];
    const Indices& operands = operation.operands;
    if (operands.empty()) return;
    const std::string result = Allocate(id);
    if (operation.op == Op::kProduct) {
      Line(fmt::format("product({}, {}, {}, {}, {});", Array(operands[0]),
                       (*program_)[operands[0]].size, Array(operands[1]), operation.size, result));
    } else if (operation.op == Op::kJoin) {
      std::size_t first = 0;
      for (const std::size_t part : operands) {
        const std::size_t size = (*program_)[part].size;
        Assign(result, first, size, [&](const std::string& i) { return Element(part, i); });
        first += size;
      }
    } else {
      Assign(result, 0, operation.size, [&](const std::string& i) {
        return operation.op == Op::kGather ? Gathered(id, i) : Computed(operation, i);
      });
    }
    for (const std::size_t operand : operands) {
      const Operation& used = (*program_)[operand];
      if (--uses_[operand] > 0 || used.operands.empty()) continue;
      spare_[{used.type, used.size}].push_back(names_[operand]);
    }
  }

  void ComputeColumns(const Indices& schedule) {
    // What was computed before the loop is needed by every pass.
    for (const auto& named : names_) ++uses_[named.first];
    const auto [direction, slope] = *derivative_;
    const std::size_t states = function_->inputs[0].value.size();
    const std::size_t actions = direction.size() - states;
    Line(fmt::format("for (int j = 0; j < {}; ++j) {{", direction.size()));
    indent_ += "  ";
    Line(fmt::format("const int width = j < {0} ? {0} : {1}, column = j < {0} ? j : j - {0};",
                     states, actions));
    Line(fmt::format("double *upper = j < {0} ? A : B, *lower = j < {0} ? C : D;", states));
    Line("if (!upper && !lower) continue;");
    Assign(Allocate(direction.id), 0, direction.size(),
           [](const std::string& i) { return i + " == j"; });
    for (const std::size_t id : schedule) Compute(id);
    constexpr const char* kCopy =
        "if ({0}) for (int i = 0; i < {1}; ++i) {0}[i * width + column] = {2};";
    Line(fmt::format(kCopy, "upper", states, Element(slope.id, "i")));
    Line(fmt::format(kCopy, "lower", slope.size() - states, Element(slope.id, Shifted(states))));
    indent_.resize(indent_.size() - 2);
    Line("}");
  }

  void Store(const Port& output) {
    const std::size_t size = output.value.size();
    Line(size == 0 ? fmt::format("(void){};", output.name)
                   : fmt::format("if ({0}) for (int i = 0; i < {1}; ++i) {0}[i] = {2};",
                                 output.name, size, Element(output.value.id, "i")));
  }

  const Function* function_;
  const Derivative* derivative_;
  const Program* program_;
  CTables* tables_;
  std::vector<std::size_t> uses_;  // That are still to come.
  std::map<std::size_t, std::string> names_;
  std::map<Shape, std::vector<std::string>> spare_;
  std::size_t arrays_ = 0;
  std::size_t stack_bytes_ = 0;
  std::string indent_ = "  ";
  std::string declarations_;
  std::string statements_;
};

}  // namespace

CFunction PrintCFunction(const Function& function, const std::string& prefix, CTables& tables,
                         const Derivative* derivative) {
  return Printer(function, derivative, tables).Print(prefix);
}

}  // namespace farstep::internal
