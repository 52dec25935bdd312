// Files that are read by the caller's Reader.
#ifndef FARSTEP_IO_READER_FILES_H_
#define FARSTEP_IO_READER_FILES_H_

#include <string>
#include <string_view>

#include "farstep/reader.h"
#include "io/source.h"

namespace farstep::internal {

inline constexpr std::string_view kReaderEndings = ".parquet .ulg .bag .db3 .mcap";

// A source for each table. Without a reader, says what to install for that ending.
Sources OpenWithReader(const std::string& file, std::string_view ending, const Reader& reader);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_READER_FILES_H_
