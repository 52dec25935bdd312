#include "export/c_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "export/c_function.h"
#include "export/literals.h"

namespace farstep::internal {
namespace {

constexpr const char* kHeader =
    R"(/* A dynamics model, exported by farstep. It is C99 and needs only libm.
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

constexpr std::array kPurposes = {
    "Sets x from a first observation.",
    "Moves x on by one row of history: the action that was taken, and the observation that\n"
    " * followed. `row` is 1 in the first update after a start, and counts up; it may stop at "
    "HISTORY.\n"
    " * `state` is the filtered estimate.",
    "Forecasts one row ahead. `outputs` belong to the row of the action, as a reward does.",
    "The step's next_x, and y, which is the state at x and then the outputs, with their row-major\n"
    " * Jacobians: A = dnext_x/dx, B = dnext_x/daction, C = dy/dx and D = dy/daction.",
};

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

std::vector<NamedFile> CFiles(const LoweredModel& lowered, const std::string& name) {
  CTables tables;
  const std::array functions = {
      PrintCFunction(lowered.start, name, tables), PrintCFunction(lowered.update, name, tables),
      PrintCFunction(lowered.step, name, tables),
      PrintCFunction(lowered.system, name, tables, &lowered.system_derivative)};
  std::string declarations;
  std::string definitions;
  for (std::size_t k = 0; k < functions.size(); ++k) {
    const auto& [signature, body, stack_bytes] = functions[k];
    declarations += fmt::format("\n/* {}\n * Its arrays take {} bytes of stack. */\n{};\n",
                                kPurposes[k], stack_bytes, signature);
    definitions += fmt::format("\n{} {{\n{}}}\n", signature, body);
  }
  std::string table_text;
  for (const auto& table : tables) table_text += table.second;
  std::string capitals = name;
  std::ranges::transform(name, capitals.begin(), [](char c) { return std::toupper(c); });

  using fmt::arg;
  const Schema& schema = lowered.ensemble->schema;
  return {{name + ".h",
           fmt::format(fmt::runtime(kHeader), arg("name", name), arg("NAME", capitals),
                       arg("x_size", lowered.step.inputs[0].value.size()),
                       arg("states", schema.state.size()), arg("actions", schema.action.size()),
                       arg("outputs", schema.output.size()),
                       arg("history", lowered.ensemble->history()),
                       arg("seconds", NumberText(schema.step.value_or(0), Type::kDouble)),
                       arg("declarations", declarations))},
          {name + ".c", fmt::format(fmt::runtime(kSource), arg("name", name),
                                    arg("states", StringLiterals(schema.state)),
                                    arg("actions", StringLiterals(schema.action)),
                                    arg("outputs", StringLiterals(schema.output)),
                                    arg("tables", table_text), arg("definitions", definitions))}};
}

}  // namespace farstep::internal
