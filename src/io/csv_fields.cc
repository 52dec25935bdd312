#include "io/csv_fields.h"

#include <algorithm>
#include <new>

#include "io/size_limits.h"

namespace farstep::internal {

FieldSplitter::FieldSplitter(char separator) : skip_empty_(separator == ' ') {
  csv_init(&parser_, 0);
  csv_set_delim(&parser_, separator);
  csv_set_blk_size(&parser_, 1 << 16);
}

FieldSplitter::~FieldSplitter() { csv_free(&parser_); }

const std::vector<std::string_view>& FieldSplitter::Split(std::string_view record) {
  // The callback must not allocate, since no exception may cross libcsv.
  if (text_.size() < record.size()) text_.resize(record.size());
  fields_.clear();
  fields_.reserve(std::min(record.size(), kMostColumns) + 1);
  filled_ = 0;
  const std::size_t parsed = csv_parse(&parser_, record.data(), record.size(), Keep, nullptr, this);
  csv_fini(&parser_, Keep, nullptr, this);
  if (parsed != record.size()) throw std::bad_alloc();
  return fields_;
}

void FieldSplitter::Keep(void* field, std::size_t size, void* splitter) noexcept {
  auto& self = *static_cast<FieldSplitter*>(splitter);
  if ((size == 0 && self.skip_empty_) || self.fields_.size() == self.fields_.capacity()) return;
  char* const kept = self.text_.data() + self.filled_;
  std::copy_n(static_cast<const char*>(field), size, kept);
  self.fields_.emplace_back(kept, size);
  self.filled_ += size;
}

}  // namespace farstep::internal
