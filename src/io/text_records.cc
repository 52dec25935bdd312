#include "io/text_records.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "io/messages.h"
#include "io/names.h"
#include "io/size_limits.h"
#include "kernels/decimals.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Finds the next of one character, and searches again only once that has been passed.
class Finder {
 public:
  Finder(std::string_view text, char wanted)
      : text_(text), wanted_(wanted), at_(text.find(wanted)) {}
  std::size_t From(std::size_t start) {
    if (at_ < start) at_ = text_.find(wanted_, start);
    return at_;
  }

 private:
  std::string_view text_;
  char wanted_;
  std::size_t at_;
};

}  // namespace

bool StartsLikeComment(std::string_view record) {
  record = Trimmed(record);
  return record.starts_with('#') || record.starts_with('%') || record.starts_with("//");
}

struct RecordReader::File {
  std::unique_ptr<gzFile_s, decltype(&gzclose)> handle;
};

RecordReader::RecordReader(std::string path, std::string separators)
    : path_(std::move(path)),
      separators_(std::move(separators)),
      file_(new File{{gzopen(path_.c_str(), "rbe"), &gzclose}}) {
  if (!file_->handle) {
    Refuse("Cannot read \"{}\": {}. Check the path and its permissions.", path_,
           std::generic_category().message(errno));
  }
}

RecordReader::~RecordReader() = default;

std::span<const Record> RecordReader::Next(std::size_t bytes) {
  buffer_.swap(earlier_buffer_);
  records_.swap(earlier_records_);
  records_.clear();
  filled_ -= used_;
  buffer_.resize(std::max(buffer_.size(), filled_));
  std::copy_n(earlier_buffer_.data() + std::exchange(used_, 0), filled_, buffer_.data());
  while (records_.empty() && !at_end_) {
    const std::size_t unfinished = filled_ - used_;
    if (unfinished > kLongestLineBytes) {
      Refuse(
          "{}, line {} is longer than the limit of 16 MiB. Check that the file is a table of "
          "text and that its quotes are closed.",
          path_, line_);
    }
    Fill(std::max(bytes, std::min(unfinished, kLongestLineBytes - unfinished)));
    Split();
  }
  return records_;
}

void RecordReader::Fill(std::size_t bytes) {
  const std::size_t kept = filled_ - used_;
  std::char_traits<char>::move(buffer_.data(), buffer_.data() + used_, kept);
  buffer_.resize(std::max(buffer_.size(), kept + bytes + kLineSlack));
  gzFile handle = file_->handle.get();
  const int count = gzread(handle, buffer_.data() + kept, static_cast<unsigned>(bytes));
  int status = Z_OK;
  gzerror(handle, &status);
  if (status == Z_ERRNO) RefuseDamaged(path_, std::generic_category().message(errno));
  if (count < 0 || status != Z_OK) RefuseDamaged(path_, "its gzip data do not unpack to the end");
  used_ = 0;
  filled_ = kept + count;
  at_end_ = std::cmp_less(count, bytes);
  if (expanded_ == 0) {
    const std::string_view start(buffer_.data(), filled_);
    if (start.starts_with("\xEF\xBB\xBF")) used_ = 3;
    if (std::ranges::count(start.substr(0, 64), '\0') > 1) {
      Refuse(
          "\"{}\" is not UTF-8 text: it is UTF-16 or a binary file. Save it as CSV in UTF-8, or "
          "give it its own ending (.npy, .npz, .mat, .h5).",
          path_);
    }
  }
  expanded_ += count;
  CheckExpansion(path_, gzoffset(handle), expanded_);
}

std::size_t RecordReader::EndOfQuotedRecord(std::string_view text, std::size_t start) const {
  bool may_open = true;
  for (std::size_t at = start; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n' || c == '\r') return at;
    if (c == '"' && may_open) {
      // A doubled quote closes the field and at once opens it again.
      at = text.find('"', at + 1);
      if (at == kNowhere) break;
    } else if (c != ' ' || !may_open) {
      may_open = separators_.find(c) != kNowhere;
    }
  }
  return kNowhere;
}

void RecordReader::Split() {
  const std::string_view text(buffer_.data(), filled_);
  Finder feeds(text, '\n');
  Finder returns(text, '\r');
  Finder quotes(text, '"');
  while (used_ < filled_) {
    std::size_t end = std::min(feeds.From(used_), returns.From(used_));
    const bool quoted =
        quotes.From(used_) < end && !StartsLikeComment(text.substr(used_, end - used_));
    if (quoted) end = EndOfQuotedRecord(text, used_);
    // A carriage return at the end of the block may be half of a line end.
    if (!at_end_ && end >= filled_ - 1) return;
    const std::string_view record = text.substr(used_, end - used_);
    if (quoted && end == kNowhere && std::ranges::count(record, '"') % 2 == 1 &&
        record.find_first_of("\r\n") != kNowhere) {
      Refuse("{}, line {}: a quote is opened and never closed. Close or remove it.", path_, line_);
    }
    records_.push_back({.text = record, .line = line_, .ended = end != kNowhere});
    line_ += 1 + (quoted ? std::ranges::count(record, '\n') : 0);
    used_ = end == kNowhere ? filled_ : end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
}

}  // namespace farstep::internal
