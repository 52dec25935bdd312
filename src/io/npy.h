// The NPY format of one array, in a file or in an archive.
#ifndef FARSTEP_IO_NPY_H_
#define FARSTEP_IO_NPY_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace farstep::internal {

// Fills a buffer with the next bytes, or refuses the file.
using ByteReader = std::function<void(char* buffer, std::size_t size)>;

struct NpyHeader {
  std::string type;  // As NumPy writes it, such as "<f8".
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  std::size_t count = 1;
  std::size_t item_bytes = 0;  // 0 if the items are not real numbers.
};

// Checks the header against `size`, the bytes of the header and the data together.
NpyHeader ReadNpyHeader(const std::string& file, const ByteReader& read, std::size_t size);

// The numbers after the header, in their stored order.
std::vector<double> ReadNpyData(const std::string& file, const ByteReader& read,
                                const NpyHeader& header);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_NPY_H_
