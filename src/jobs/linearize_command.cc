#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "data/state_space.h"
#include "farstep/linearize.h"
#include "farstep/report.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"
#include "report/json.h"
#include "report/text.h"

namespace farstep::internal {
namespace {

using Names = std::vector<std::string>;

struct Matrix {
  const char* name;
  const std::vector<double>* values;
  const Names* rows;
  const Names* columns;

  [[nodiscard]] std::span<const double> Row(std::size_t i) const {
    return std::span(*values).subspan(i * columns->size(), columns->size());
  }
};

// The states and then the actions.
std::vector<double> OperatingPoint(const Schema& schema, const std::map<std::string, double>& at,
                                   Names& notes) {
  Names columns = schema.state;
  columns.insert(columns.end(), schema.action.begin(), schema.action.end());
  std::vector<double> point = StateSpace(schema).Zero();
  point.resize(columns.size());
  for (const auto& [name, value] : at) {
    const auto column = std::ranges::find(columns, name);
    if (column == columns.end()) {
      throw std::invalid_argument(
          fmt::format("--at names \"{}\", which is no state or action. Choose from: {}.", name,
                      ShortList(columns)));
    }
    point[column - columns.begin()] = value;
  }
  std::erase_if(columns, [&](const std::string& name) { return at.contains(name); });
  if (!columns.empty()) {
    notes.push_back(
        fmt::format("Not in --at, and so 0 (1 for a quaternion's w): {}.", ShortList(columns)));
  }
  return point;
}

std::string MatrixText(const Matrix& matrix) {
  if (matrix.values->empty()) return {};
  TextTable table = {{matrix.name}};
  table[0].insert(table[0].end(), matrix.columns->begin(), matrix.columns->end());
  for (std::size_t i = 0; i < matrix.rows->size(); ++i) {
    table.push_back({(*matrix.rows)[i]});
    for (const double value : matrix.Row(i)) table.back().push_back(fmt::format("{:.6g}", value));
  }
  return '\n' + Align(table);
}

}  // namespace

Status RunLinearize(const Invocation& call, Console& console) {
  const Options options = ParseOptions(Command::kLinearize, call);
  const Model model = Model::Load(call.models.front());
  if (!options.out.empty()) CheckOutputFile(options.out, call);
  const Schema& schema = model.schema();
  Names notes;
  const std::vector<double> point = OperatingPoint(schema, options.at, notes);
  const Linearization linear = Linearize(model, std::span(point).first(schema.state.size()),
                                         std::span(point).last(schema.action.size()));
  if (const auto outside = linear.outside.front()) {
    notes.push_back(
        fmt::format("\"{}\" is outside the training data, so the matrices may be wrong.",
                    InputName(schema, *outside)));
  }

  Json json = {{"step", schema.step ? Json(*schema.step) : Json()},
               {"coordinates", linear.coordinates},
               {"actions", schema.action},
               {"measurements", linear.measurements},
               {"drift", linear.drift},
               {"notes", notes}};
  std::string text = "dx' = drift + A dx + B du, and dy = C dx + D du\n";
  for (const Matrix& matrix : {Matrix{"A", &linear.a, &linear.coordinates, &linear.coordinates},
                               Matrix{"B", &linear.b, &linear.coordinates, &schema.action},
                               Matrix{"C", &linear.c, &linear.measurements, &linear.coordinates},
                               Matrix{"D", &linear.d, &linear.measurements, &schema.action}}) {
    for (std::size_t i = 0; i < matrix.rows->size(); ++i)
      json[matrix.name].push_back(matrix.Row(i));
    text += MatrixText(matrix);
  }
  const Names each_step = {"per step"};
  text += MatrixText({"drift", &linear.drift, &linear.coordinates, &each_step});
  console.Show(Printable(NoteLines(notes)));
  const std::string record = Dump(json, 1) + '\n';
  if (!options.out.empty()) WriteOutputFile(options.out, record);
  console.Result(options.json ? record : Printable(text));
  return Status::kDone;
}

}  // namespace farstep::internal
