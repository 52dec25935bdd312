// Numbers in a line of text. Found all at once, its fields do not wait for each other to be read.
#ifndef FARSTEP_KERNELS_DECIMALS_H_
#define FARSTEP_KERNELS_DECIMALS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace farstep::internal {

// Both functions may look at this many bytes after the line, and write as many spare starts or
// values.
inline constexpr std::size_t kLineSlack = 64;

// Writes where each of `count` fields starts, and then where one more would. Returns false if the
// line has a quote or another number of fields.
bool FindFields(std::string_view line, char separator, std::size_t count, std::uint32_t* starts);

// Reads the fields `wanted` that are like -12.5 and have at most 16 characters after the sign,
// correctly rounded. Others give NaN, as all do on a processor without vectors.
void ReadDecimals(std::string_view line, const std::uint32_t* starts,
                  std::span<const std::uint32_t> wanted, double* values);

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_DECIMALS_H_
