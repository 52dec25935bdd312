// Numbers as C and ONNX's text syntax both read them.
#ifndef FARSTEP_EXPORT_LITERALS_H_
#define FARSTEP_EXPORT_LITERALS_H_

#include <string>
#include <string_view>

#include "export/program.h"

namespace farstep::internal {

inline constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

inline const char* TypeName(Type type) { return type == Type::kFloat ? "float" : "double"; }

// The shortest text that reads back exactly. A denormal number is 0, as it is in a forecast.
// Throws std::runtime_error if the number is not finite.
std::string NumberText(double number, Type type);

// A constant's numbers, each followed by `suffix`, or the indices of a kGather, in lines of a few.
std::string ListText(const Operation& operation, std::string_view suffix = {});

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_LITERALS_H_
