// MATLAB files of versions 4, 5 and 7.3. A structure's fields are the arrays "name.field".
#ifndef FARSTEP_IO_MATLAB_FILE_H_
#define FARSTEP_IO_MATLAB_FILE_H_

#include <memory>
#include <string>

#include "io/source.h"

namespace farstep::internal {

std::unique_ptr<Source> OpenMatlab(const std::string& path);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_MATLAB_FILE_H_
