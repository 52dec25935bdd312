#include "farstep/export.h"

#include <fmt/core.h>

#include <stdexcept>

#include "export/c_files.h"
#include "export/literals.h"
#include "export/onnx_text.h"

namespace farstep {
namespace {

void CheckName(const std::string& name) {
  constexpr std::size_t kLongest = 48;
  const std::string letters(internal::kLetters);
  if (name.find_first_of(letters) == 0 && name.size() <= kLongest &&
      name.find_first_not_of(letters + "0123456789_") == std::string::npos) {
    return;
  }
  throw std::invalid_argument(fmt::format(
      "name is \"{}\". Give up to {} letters, digits and underscores, starting with a letter.",
      name, kLongest));
}

}  // namespace

std::vector<internal::Exported> internal::FilterEntries(const LoweredModel& lowered) {
  return {
      {&lowered.start, "Sets x from a first observation."},
      {&lowered.update,
       "Moves x on by one row of history: the action that was taken, and the observation that\n"
       " * followed. `row` is 1 in the first update after a start, and counts up; it may stop at "
       "HISTORY.\n"
       " * `state` is the filtered estimate."}};
}

std::vector<NamedFile> internal::PackageFiles(const Package& package,
                                              const ExportOptions& options) {
  const std::string name = options.name.value_or(package.kind);
  CheckName(name);
  if (options.format == Format::kC) return CFiles(package, name);
  if (!options.onnx_encoder) {
    throw std::runtime_error(
        "ONNX files are written by farstep's Python package. Install it with the onnx extra, as in "
        "pip install 'farstep[onnx]', and use its farstep command.");
  }
  std::vector<NamedFile> files;
  for (const Exported& entry : package.entries) {
    if (entry.derivative != nullptr) continue;
    files.push_back({fmt::format("{}_{}.onnx", name, entry.function->name),
                     options.onnx_encoder(OnnxText(*entry.function, *package.ensemble))});
  }
  return files;
}

std::vector<NamedFile> Export(const Model& model, const ExportOptions& options) {
  const internal::LoweredModel lowered(model.ensemble());
  internal::Package package{"model", lowered.ensemble, lowered.step.inputs[0].value.size()};
  package.entries = FilterEntries(lowered);
  package.entries.push_back(
      {&lowered.step,
       "Forecasts one row ahead. `outputs` belong to the row of the action, as a reward does."});
  package.entries.push_back(
      {&lowered.system,
       "The step's next_x, and y, which is the state at x and then the outputs, with their "
       "row-major\n * Jacobians: A = dnext_x/dx, B = dnext_x/daction, C = dy/dx and D = "
       "dy/daction.",
       &lowered.system_derivative});
  return PackageFiles(package, options);
}

}  // namespace farstep
