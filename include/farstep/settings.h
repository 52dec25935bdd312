// The named choices among fit's options, and their spellings in every interface.
#ifndef FARSTEP_SETTINGS_H_
#define FARSTEP_SETTINGS_H_

#include <array>
#include <cstddef>
#include <string_view>

namespace farstep {

enum class Effort { kQuick, kNormal, kThorough };
// bfloat16 falls back to float32 on a processor without it.
enum class Precision { kFloat32, kBfloat16 };
enum class Activation { kRelu, kSilu, kTanh, kCubic };
enum class Optimizer { kAdam, kSoap };
enum class Weights { kUniform, kDecay, kProportional, kLearned };
// Deterministic or probabilistic, single or ensemble; S predicts the state and not its change.
enum class ModelKind { kD, kP, kDe, kPe, kDS, kPS, kDeS, kPeS, kLin, kZero };

// Spellings, in the order of the enumerators.
constexpr auto Names(Effort /*tag*/) {
  return std::to_array<std::string_view>({"quick", "normal", "thorough"});
}
constexpr auto Names(Precision /*tag*/) {
  return std::to_array<std::string_view>({"float32", "bfloat16"});
}
constexpr auto Names(Activation /*tag*/) {
  return std::to_array<std::string_view>({"relu", "silu", "tanh", "cubic"});
}
constexpr auto Names(Optimizer /*tag*/) {
  return std::to_array<std::string_view>({"adam", "soap"});
}
constexpr auto Names(Weights /*tag*/) {
  return std::to_array<std::string_view>({"uniform", "decay", "proportional", "learned"});
}
constexpr auto Names(ModelKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"D", "P", "DE", "PE", "D-S", "P-S", "DE-S", "PE-S", "LIN", "ZERO"});
}

template <class Choice>
constexpr std::string_view Name(Choice choice) {
  return Names(choice).at(static_cast<std::size_t>(choice));
}

}  // namespace farstep

#endif  // FARSTEP_SETTINGS_H_
