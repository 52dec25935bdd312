// Cutting a text file, gzipped or not, into records without holding all of it.
#ifndef FARSTEP_IO_TEXT_RECORDS_H_
#define FARSTEP_IO_TEXT_RECORDS_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace farstep::internal {

// One line, or several where a quoted field holds line ends.
struct Record {
  std::string_view text;  // Without the line end. kLineSlack more bytes are readable.
  std::size_t line = 0;   // From 1.
  bool ended = true;      // False where the file stops before the line end.
};

bool StartsLikeComment(std::string_view record);

class RecordReader {
 public:
  // A quote opens a field only at the start of a line or after one of `separators`.
  RecordReader(std::string path, std::string separators);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  ~RecordReader();

  // About `bytes` of further records, or none at the end. They outlive one more call, so that
  // the next block can be read while they are in use.
  std::span<const Record> Next(std::size_t bytes);

 private:
  struct File;
  void Fill(std::size_t bytes);
  void Split();
  [[nodiscard]] std::size_t EndOfQuotedRecord(std::string_view text, std::size_t start) const;

  std::string path_;
  std::string separators_;
  std::unique_ptr<File> file_;
  std::vector<char> buffer_;
  std::size_t used_ = 0;
  std::size_t filled_ = 0;
  std::size_t expanded_ = 0;
  std::size_t line_ = 1;
  bool at_end_ = false;
  std::vector<Record> records_;
  std::vector<char> earlier_buffer_;
  std::vector<Record> earlier_records_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_IO_TEXT_RECORDS_H_
