// Prints a function of a program as C99.
#ifndef FARSTEP_EXPORT_C_FUNCTION_H_
#define FARSTEP_EXPORT_C_FUNCTION_H_

#include <cstddef>
#include <map>
#include <string>

#include "export/derivative.h"
#include "export/program.h"

namespace farstep::internal {

// The definitions of the constant arrays that functions use, by operation.
using CTables = std::map<std::size_t, std::string>;

struct CFunction {
  std::string signature;
  std::string body;  // It may call product(row, depth, matrix, width, result).
  std::size_t stack_bytes = 0;
};

// With the derivative of a function of two inputs and two outputs, it also writes the four blocks
// of the Jacobian to A, B, C and D.
CFunction PrintCFunction(const Function& function, const std::string& prefix, CTables& tables,
                         const Derivative* derivative = nullptr);

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_C_FUNCTION_H_
