#include "jobs/toml_values.h"

#include <fmt/core.h>

#include <stdexcept>

namespace farstep::internal {

toml::table ParseToml(std::string_view text, const std::string& name) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(fmt::format("\"{}\", line {} is not valid TOML: {}.", name,
                                            error.source().begin.line, error.description()));
  }
}

std::string ScalarText(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* truth = node.as_boolean()) return fmt::format("{}", truth->get());
  throw std::invalid_argument("Give text, a number, true or false.");
}

void Flatten(const toml::node& node, Values& values) {
  if (const auto* array = node.as_array()) {
    for (const toml::node& item : *array) Flatten(item, values);
  } else if (const auto* table = node.as_table()) {
    for (const auto& [key, item] : *table) {
      values.push_back(fmt::format("{}={}", key.str(), ScalarText(item)));
    }
  } else {
    values.push_back(ScalarText(node));
  }
}

}  // namespace farstep::internal
