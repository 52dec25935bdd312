// The functions that an export holds.
#ifndef FARSTEP_EXPORT_PACKAGE_H_
#define FARSTEP_EXPORT_PACKAGE_H_

#include <cstddef>
#include <vector>

#include "export/lowered_model.h"
#include "farstep/export.h"

namespace farstep::internal {

struct Exported {
  const Function* function;
  const char* purpose;  // For the C header's comment.
  // With it, C also gives the Jacobians, and ONNX leaves the function out.
  const Derivative* derivative = nullptr;
};

struct Package {
  const char* kind;          // "model" or "policy", which is also the default name.
  const Ensemble* ensemble;  // For the columns, the step and the history.
  std::size_t x_size = 0;
  std::vector<Exported> entries;  // All of one program.
};

// `start` and `update`.
std::vector<Exported> FilterEntries(const LoweredModel& lowered);

std::vector<NamedFile> PackageFiles(const Package& package, const ExportOptions& options);

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_PACKAGE_H_
