// Tables of text: CSV, TSV and their like.
#ifndef FARSTEP_IO_CSV_H_
#define FARSTEP_IO_CSV_H_

#include <memory>
#include <string>

#include "io/source.h"

namespace farstep::internal {

std::unique_ptr<Source> OpenCsv(const std::string& path);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_CSV_H_
