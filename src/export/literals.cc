#include "export/literals.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace farstep::internal {
namespace {

template <class Real>
std::string Shortest(Real number) {
  if (!std::isfinite(number)) {
    throw std::runtime_error("Export: the model holds a number that is not finite. Fit it again.");
  }
  const std::string text = fmt::format("{}", std::isnormal(number) ? number : 0);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string NumberText(double number, Type type) {
  return type == Type::kFloat ? Shortest(static_cast<float>(number)) : Shortest(number);
}

std::string ListText(const Operation& operation, std::string_view suffix) {
  const bool gathers = operation.op == Op::kGather;
  const std::size_t in_a_line = gathers ? 16 : 6;
  std::string text;
  for (std::size_t i = 0; i < operation.size; ++i) {
    if (i > 0) text += i % in_a_line == 0 ? ",\n    " : ", ";
    text += gathers ? std::to_string(operation.indices[i])
                    : NumberText(operation.numbers[i], operation.type).append(suffix);
  }
  return text;
}

}  // namespace farstep::internal
