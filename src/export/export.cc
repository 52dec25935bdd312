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

std::vector<NamedFile> Export(const Model& model, const ExportOptions& options) {
  CheckName(options.name);
  const internal::LoweredModel lowered(model.ensemble());
  if (options.format == Format::kC) return internal::CFiles(lowered, options.name);
  if (!options.onnx_encoder) {
    throw std::runtime_error(
        "ONNX files are written by farstep's Python package. Install it with the onnx extra, as in "
        "pip install 'farstep[onnx]', and use its farstep command.");
  }
  std::vector<NamedFile> files;
  for (const internal::Function* function : {&lowered.start, &lowered.update, &lowered.step}) {
    files.push_back({fmt::format("{}_{}.onnx", options.name, function->name),
                     options.onnx_encoder(OnnxText(*function, model.ensemble()))});
  }
  return files;
}

}  // namespace farstep
