#include "jobs/study/toml_file.h"

namespace farstep::internal {

void TomlFile::Fail(const toml::node& node, const std::string& message) const {
  throw std::invalid_argument(
      fmt::format("\"{}\", line {}: {}", name_, node.source().begin.line, message));
}

TomlFile::Entries TomlFile::EntriesOf(const toml::node& table) const {
  if (!table.is_table()) Fail(table, "Give a table here, such as { name = value }.");
  Entries entries;
  for (const auto& [key, node] : *table.as_table()) entries.emplace_back(key.str(), &node);
  std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

void TomlFile::RequireKnownKeys(const toml::node& table, const Values& keys) const {
  for (const auto& [key, node] : EntriesOf(table)) {
    if (Contains(keys, key)) continue;
    Fail(*node,
         fmt::format("There is no key \"{}\" here. Give one of {}.", key, fmt::join(keys, ", ")));
  }
}

Values TomlFile::ValuesOf(const toml::node& node) const {
  Values values;
  At(node, [&] { Flatten(node, values); });
  return values;
}

}  // namespace farstep::internal
