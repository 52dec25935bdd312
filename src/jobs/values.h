// Reading an option's text as a typed value. A bad value throws std::invalid_argument, whose
// message says what is needed.
#ifndef FARSTEP_JOBS_VALUES_H_
#define FARSTEP_JOBS_VALUES_H_

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "farstep/model.h"
#include "farstep/options.h"
#include "farstep/settings.h"

namespace farstep::internal {

template <class Choice>
constexpr auto Spellings() {
  if constexpr (std::is_same_v<Choice, Propagation>) {
    return std::to_array<std::string_view>({"expectation", "ts1", "tsinf"});
  } else {
    return Names(Choice{});
  }
}

template <class Choice>
std::string Choices() {
  return fmt::format("{}", fmt::join(Spellings<Choice>(), "|"));
}

// Other numbers may not be negative.
struct Signed {
  double value = 0;
};

template <class T>
bool ReadNumber(const std::string& text, T& number) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error == std::errc::result_out_of_range) throw std::invalid_argument("a smaller number");
  return error == std::errc() && stop == end && std::isfinite(number);
}

template <class T>
T Parse(const std::string& text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else if constexpr (std::is_same_v<T, bool>) {
    if (text != "true" && text != "false") throw std::invalid_argument("true or false");
    return text == "true";
  } else if constexpr (std::is_enum_v<T>) {
    constexpr auto kNames = Spellings<T>();
    const auto found = std::ranges::find_if(kNames, [&](std::string_view name) {
      return std::ranges::equal(name, text, [](unsigned char a, unsigned char b) {
        return std::tolower(a) == std::tolower(b);
      });
    });
    if (found == kNames.end()) throw std::invalid_argument("one of " + Choices<T>());
    return static_cast<T>(found - kNames.begin());
  } else if constexpr (std::is_same_v<T, Signed>) {
    Signed number;
    if (!ReadNumber(text, number.value)) throw std::invalid_argument("a finite number");
    return number;
  } else {
    T number{};
    if (ReadNumber(text, number) && number >= 0) return number;
    throw std::invalid_argument(std::is_integral_v<T> ? "a whole number that is not negative"
                                                      : "a number that is not negative");
  }
}

template <class T>
void Assign(const Values& values, T& field) {
  if (values.size() != 1) throw std::invalid_argument("one value");
  field = Parse<T>(values.front());
}

template <class T>
void Assign(const Values& values, std::vector<T>& field) {
  field.clear();
  for (const std::string& value : values) field.push_back(Parse<T>(value));
}

template <class T>
void Assign(const Values& values, std::map<std::string, T>& field) {
  for (const std::string& value : values) {
    const std::size_t equals = value.rfind('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == value.size()) {
      throw std::invalid_argument("COLUMN=VALUE");
    }
    field[value.substr(0, equals)] = Parse<T>(value.substr(equals + 1));
  }
}

template <class T>
void Assign(const Values& values, std::optional<T>& field) {
  Assign(values, field.emplace());
}

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_VALUES_H_
