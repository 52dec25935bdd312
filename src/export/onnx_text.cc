#include "export/onnx_text.h"

#include <fmt/format.h>

#include <iomanip>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <vector>

#include "export/literals.h"

namespace farstep::internal {
namespace {

// {0} is the result, {1} the list of operands, and {2} to {5} each of them. ONNX Runtime has no
// Atan of doubles, and its older versions have no Cos of them.
const char* Nodes(const Operation& operation) {
  switch (operation.op) {
    case Op::kInput:
    case Op::kConstant:
      return "";
    case Op::kGather:
      return "{0} = Gather<axis = 1>({1}, {0}_at)";
    case Op::kJoin:
      return "{0} = Concat<axis = 1>({1})";
    case Op::kProduct:
      return "{0} = MatMul({1})";
    case Op::kCast:
      return operation.type == Type::kFloat ? "{0} = Cast<to = 1>({1})"
                                            : "{0} = Cast<to = 11>({1})";
    case Op::kFreeze:
      return "{0} = Identity({1})";
    case Op::kAdd:
      return "{0} = Add({1})";
    case Op::kSubtract:
      return "{0} = Sub({1})";
    case Op::kMultiply:
      return "{0} = Mul({1})";
    case Op::kDivide:
      return "{0} = Div({1})";
    case Op::kIfLess:
      return "{0}_less = Less({2}, {3})\n{0} = Where({0}_less, {4}, {5})";
    case Op::kSqrt:
      return "{0} = Sqrt({1})";
    case Op::kSin:
      return "{0} = Sin({1})";
    case Op::kCos:
      return "{0}_by = Constant<value = double[1] {{1.5707963267948966}}>()\n"
             "{0}_turned = Add({1}, {0}_by)\n{0} = Sin({0}_turned)";
    case Op::kAtan:
      return "{0}_in = Cast<to = 1>({1})\n{0}_out = Atan({0}_in)\n{0} = Cast<to = 11>({0}_out)";
    case Op::kRound:
      return "{0} = Round({1})";
    case Op::kRelu:
      return "{0} = Relu({1})";
    case Op::kSigmoid:
      return "{0} = Sigmoid({1})";
    case Op::kTanh:
      return "{0} = Tanh({1})";
  }
  return "";
}

// Each value is JSON in ASCII, quoted once more.
std::string Metadata(const Ensemble& model) {
  using nlohmann::json;
  const Schema& schema = model.schema;
  const json entries = {{"state", schema.state},
                        {"action", schema.action},
                        {"output", schema.output},
                        {"history", model.history()},
                        {"step", schema.step ? json(*schema.step) : json()}};
  std::ostringstream text;
  for (const auto& entry : entries.items()) {
    text << (text.tellp() > 0 ? ", " : "") << std::quoted(entry.key()) << ": "
         << std::quoted(entry.value().dump(-1, ' ', true, json::error_handler_t::replace));
  }
  return text.str();
}

std::string Signature(const std::vector<Port>& ports) {
  std::vector<std::string> filled;
  for (const Port& port : ports) {
    if (port.value.size() == 0) continue;
    filled.push_back(fmt::format("double[batch, {}] {}", port.value.size(), port.name));
  }
  return fmt::format("{}", fmt::join(filled, ", "));
}

class Graph {
 public:
  explicit Graph(const Function& function) : program_(function.outputs.front().value.program) {
    std::vector<Value> inputs;
    for (const Port& input : function.inputs) {
      inputs.push_back(input.value);
      if (input.value.size() > 0) Node("v{} = Identity({})", input.value.id, input.name);
    }
    batched_ = DependsOn(inputs);
    Node("batch_size = Shape<end = 1>({})", function.inputs.front().name);
    Node(
        "one = Constant<value = int64[1] {{1}}>()\nbatch_shape = Concat<axis = 0>(batch_size, "
        "one)");
    for (const std::size_t id : Schedule(function.results())) Add(id);
    for (const Port& output : function.outputs) {
      if (output.value.size() > 0) Node("{} = Identity({})", output.name, Batched(output.value.id));
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  template <class... Arguments>
  void Node(const char* pattern, const Arguments&... arguments) {
    text_ += fmt::format(fmt::runtime(pattern), arguments...) + '\n';
  }

  // What depends on no input has one row, which Concat and the outputs need repeated.
  std::string Batched(std::size_t id) {
    if (batched_[id]) return fmt::format("v{}", id);
    Node("expanded{} = Expand(v{}, batch_shape)", ++expansions_, id);
    return fmt::format("expanded{}", expansions_);
  }

  void Constant(const std::string& name, const Operation& constant, std::size_t rows) {
    Node("{} = Constant<value = {}[{}, {}] {{{}}}>()", name, TypeName(constant.type), rows,
         constant.size / rows, ListText(constant));
  }

  std::string Operand(const Operation& user, std::size_t k, bool batched) {
    const std::size_t id = user.operands[k];
    const Operation& operand = (*program_)[id];
    std::string name = fmt::format("v{}", id);
    if (operand.op == Op::kConstant && defined_.insert(id).second) {
      const bool matrix = user.op == Op::kProduct && k == 1;
      Constant(name, operand, matrix ? operand.size / user.size : 1);
    }
    return batched ? Batched(id) : name;
  }

  void Add(std::size_t id) {
    const Operation& operation = (*program_)[id];
    if (operation.operands.empty()) return;
    std::vector<std::string> x(operation.operands.size());
    for (std::size_t k = 0; k < x.size(); ++k) {
      x[k] = Operand(operation, k, operation.op == Op::kJoin && batched_[id]);
    }
    if (operation.op == Op::kGather) {
      Node("v{}_at = Constant<value = int64[{}] {{{}}}>()", id, operation.size,
           ListText(operation));
    }
    const std::string all = fmt::format("{}", fmt::join(x, ", "));
    x.resize(4);
    Node(Nodes(operation), fmt::format("v{}", id), all, x[0], x[1], x[2], x[3]);
  }

  const Program* program_;
  std::vector<bool> batched_;
  std::set<std::size_t> defined_;
  std::size_t expansions_ = 0;
  std::string text_;
};

}  // namespace

std::string OnnxText(const Function& function, const Ensemble& model) {
  return fmt::format(
      "<ir_version: 8, opset_import: [\"\": 17], producer_name: \"farstep\", "
      "metadata_props: [{}]>\n{} ({}) => ({}) {{\n{}}}\n",
      Metadata(model), function.name, Signature(function.inputs), Signature(function.outputs),
      Graph(function).text());
}

}  // namespace farstep::internal
