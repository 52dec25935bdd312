#include "export/c_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "export/c_function.h"
#include "export/literals.h"

namespace farstep::internal {
namespace {

constexpr const char* kHeader =
    R"(/* A {kind}, exported by farstep. It is C99 and needs only libm.
 *
 * The functions keep nothing between calls and allocate nothing. The caller holds x, the model's
 * full state. A result that is not wanted may be NULL, and next_x may be x itself. */
#ifndef {NAME}_FARSTEP_H_
#define {NAME}_FARSTEP_H_

#define {NAME}_X_SIZE {x_size}
#define {NAME}_STATES {states} /* The size of an observation and of a state. */
#define {NAME}_ACTIONS {actions}
#define {NAME}_OUTPUTS {outputs}
#define {NAME}_HISTORY {history} /* The number of updates that it was fitted and scored with. */
#define {NAME}_STEP_SECONDS {seconds} /* 0 if unknown. */

#ifdef __cplusplus
extern "C" {{
#endif

/* The names of the columns, in order. Each list ends with NULL. */
extern const char* const {name}_state_names[];
extern const char* const {name}_action_names[];
extern const char* const {name}_output_names[];
{declarations}
#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr const char* kSource = R"(/* Exported by farstep. {name}.h says how to use it. */
#include "{name}.h"

#include <math.h>
#include <stddef.h>

const char* const {name}_state_names[] = {{{states}NULL}};
const char* const {name}_action_names[] = {{{actions}NULL}};
const char* const {name}_output_names[] = {{{outputs}NULL}};

{tables}
static void product(const float* restrict row, int depth, const float* restrict matrix, int width,
                    float* restrict result) {{
  for (int i = 0; i < width; ++i) result[i] = 0;
  for (int k = 0; k < depth; ++k, matrix += width) {{
    for (int i = 0; i < width; ++i) result[i] += row[k] * matrix[i];
  }}
}}
{definitions})";

// Every other byte becomes an octal escape, which leaves no quote, trigraph or comment mark.
std::string StringLiterals(const std::vector<std::string>& texts) {
  const std::string plain = std::string(kLetters) + "0123456789 _.,:-+[]()";
  std::string list;
  for (const std::string& text : texts) {
    list += '"';
    for (const char byte : text) {
      list += plain.find(byte) != std::string::npos
                  ? std::string(1, byte)
                  : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    }
    list += "\", ";
  }
  return list;
}

}  // namespace

std::vector<NamedFile> CFiles(const Package& package, const std::string& name) {
  CTables tables;
  std::string declarations;
  std::string definitions;
  for (const Exported& entry : package.entries) {
    const auto [signature, body, stack_bytes] =
        PrintCFunction(*entry.function, name, tables, entry.derivative);
    declarations += fmt::format("\n/* {}\n * Its arrays take {} bytes of stack. */\n{};\n",
                                entry.purpose, stack_bytes, signature);
    definitions += fmt::format("\n{} {{\n{}}}\n", signature, body);
  }
  std::string table_text;
  for (const auto& table : tables) table_text += table.second;
  std::string capitals = name;
  std::ranges::transform(name, capitals.begin(), [](char c) { return std::toupper(c); });

  using fmt::arg;
  const Schema& schema = package.ensemble->schema;
  return {{name + ".h",
           fmt::format(fmt::runtime(kHeader), arg("name", name), arg("NAME", capitals),
                       arg("kind", package.kind), arg("x_size", package.x_size),
                       arg("states", schema.state.size()), arg("actions", schema.action.size()),
                       arg("outputs", schema.output.size()),
                       arg("history", package.ensemble->history()),
                       arg("seconds", NumberText(schema.step.value_or(0), Type::kDouble)),
                       arg("declarations", declarations))},
          {name + ".c", fmt::format(fmt::runtime(kSource), arg("name", name),
                                    arg("states", StringLiterals(schema.state)),
                                    arg("actions", StringLiterals(schema.action)),
                                    arg("outputs", StringLiterals(schema.output)),
                                    arg("tables", table_text), arg("definitions", definitions))}};
}

}  // namespace farstep::internal
