// Cutting one record into fields.
#ifndef FARSTEP_IO_CSV_FIELDS_H_
#define FARSTEP_IO_CSV_FIELDS_H_

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace farstep::internal {

class FieldSplitter {
 public:
  // With a space as `separator`, any run of spaces separates two fields.
  explicit FieldSplitter(char separator);
  FieldSplitter(const FieldSplitter&) = delete;
  FieldSplitter& operator=(const FieldSplitter&) = delete;
  ~FieldSplitter();

  // The fields without quotes and padding, valid until the next call. It stops just beyond the
  // limit on columns.
  const std::vector<std::string_view>& Split(std::string_view record);

 private:
  static void Keep(void* field, std::size_t size, void* splitter) noexcept;

  csv_parser parser_{};
  bool skip_empty_;
  std::string text_;
  std::size_t filled_ = 0;
  std::vector<std::string_view> fields_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_IO_CSV_FIELDS_H_
