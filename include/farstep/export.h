// A model as files that run without farstep. docs/export.md describes them.
#ifndef FARSTEP_EXPORT_H_
#define FARSTEP_EXPORT_H_

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/model.h"

namespace farstep {

enum class Format { kC, kOnnx };

constexpr auto Names(Format /*tag*/) { return std::to_array<std::string_view>({"c", "onnx"}); }

// Turns a model in ONNX's text syntax into the bytes of its file. The Python package has one.
using OnnxEncoder = std::function<std::string(const std::string& text)>;

struct ExportOptions {
  Format format = Format::kC;
  // Starts the names of the files, and of everything in C. By default "model" or "policy".
  std::optional<std::string> name;
  OnnxEncoder onnx_encoder;  // Needed for ONNX.
};

struct NamedFile {
  std::string name;
  std::string content;
};

// Throws std::invalid_argument if the name is not a C identifier, and std::runtime_error for ONNX
// without an encoder or for weights that are not finite.
[[nodiscard]] std::vector<NamedFile> Export(const Model& model, const ExportOptions& options = {});

}  // namespace farstep

#endif  // FARSTEP_EXPORT_H_
