// A package as one C99 header and source.
#ifndef FARSTEP_EXPORT_C_FILES_H_
#define FARSTEP_EXPORT_C_FILES_H_

#include <string>
#include <vector>

#include "export/package.h"
#include "farstep/export.h"

namespace farstep::internal {

// `name` must be a C identifier. Text from the model appears in string literals alone.
std::vector<NamedFile> CFiles(const Package& package, const std::string& name);

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_C_FILES_H_
