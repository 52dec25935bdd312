// TOML as the text of options. Each function throws std::invalid_argument.
#ifndef FARSTEP_JOBS_TOML_VALUES_H_
#define FARSTEP_JOBS_TOML_VALUES_H_

#include <toml++/toml.h>

#include <string>
#include <string_view>

#include "farstep/options.h"

namespace farstep::internal {

// `name` is used in messages.
toml::table ParseToml(std::string_view text, const std::string& name);

std::string ScalarText(const toml::node& node);
// Appends a value, the items of an array, or a table's entries as KEY=VALUE.
void Flatten(const toml::node& node, Values& values);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_TOML_VALUES_H_
