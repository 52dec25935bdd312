// Named arrays of numbers as a source: what the binary formats and the caller's memory share.
#ifndef FARSTEP_IO_ARRAYS_H_
#define FARSTEP_IO_ARRAYS_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/load.h"
#include "io/source.h"

namespace farstep::internal {

constexpr std::string_view kTooManyAxes =
    "has too many axes (reshape it to rows of time by columns)";

struct Array {
  std::string name;
  std::size_t rows = 0;
  std::size_t width = 1;
  // Element (r, c) is at r * row_stride + c * column_stride of what `read` returns.
  std::size_t row_stride = 1;
  std::size_t column_stride = 1;
  // May keep the numbers in `storage`.
  std::function<std::span<const double>(std::vector<double>& storage)> read;
  std::span<const std::string> text;  // In place of `read`.
};

// An array's columns are "name[0]", "name[1]" and so on, or "name" if it has one. A scalar called
// Ts, dt or fs gives the step.
std::unique_ptr<Source> SourceOfArrays(Header header, std::vector<Array> arrays);

Sources SourcesInMemory(const std::vector<NamedColumns>& tables);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_ARRAYS_H_
