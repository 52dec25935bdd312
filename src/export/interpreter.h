// Runs a program, in double precision whatever the types.
#ifndef FARSTEP_EXPORT_INTERPRETER_H_
#define FARSTEP_EXPORT_INTERPRETER_H_

#include <span>
#include <vector>

#include "export/program.h"

namespace farstep::internal {

class Interpreter {
 public:
  // Inputs start at zero. The program must be complete, and outlive the interpreter.
  explicit Interpreter(const Program& program);

  void Set(Value input, std::span<const double> numbers);
  void Run(const Indices& schedule);
  [[nodiscard]] const std::vector<double>& Get(Value value) const { return At(value.id); }

  // Sets the first inputs of `function`, runs it and returns its first output.
  std::vector<double> Call(const Function& function,
                           const std::vector<std::span<const double>>& arguments);

 private:
  [[nodiscard]] const std::vector<double>& At(std::size_t id) const;
  [[nodiscard]] double Element(const Operation& operation, std::size_t i) const;

  const Program* program_;
  std::vector<std::vector<double>> results_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_INTERPRETER_H_
