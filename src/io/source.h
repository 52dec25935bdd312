// What every format offers: named columns, of which only the requested ones are read.
#ifndef FARSTEP_IO_SOURCE_H_
#define FARSTEP_IO_SOURCE_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/messages.h"
#include "io/table.h"

namespace farstep::internal {

struct Wanted {
  std::size_t column = 0;
  bool is_state = false;
  bool may_be_unread = false;  // Text becomes kText, and an array may stop early.
};

struct Request {
  std::vector<Wanted> numbers;
  std::optional<std::size_t> time;
  std::optional<std::size_t> episode;
  int threads = 0;

  // The columns of the table, in its order.
  [[nodiscard]] std::vector<Wanted> NumbersAndTime() const {
    std::vector<Wanted> all = numbers;
    if (time) all.push_back({.column = *time});
    return all;
  }

  // A table without rows, of the right shape.
  [[nodiscard]] Table EmptyTable(const std::string& file) const {
    return {.file = file, .rows = Rows(numbers.size()), .timed = time.has_value()};
  }
};

struct Unreadable {
  std::string name;
  std::string reason;  // Follows the name in a sentence, and gives the remedy.

  [[nodiscard]] std::string Clause() const { return Quoted(name) + ' ' + reason; }
};

struct Header {
  std::string file;
  std::string episode;   // Set where the format itself marks this source as one episode.
  std::string topic_of;  // The file, where this source is one of its topics.
  std::vector<std::string> columns;
  std::vector<Unreadable> unreadable;
  std::optional<double> step;  // Seconds between rows, where the file states it.
};

// A source holds no open file, so there may be any number of them.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] virtual const Header& header() const = 0;
  [[nodiscard]] virtual Table Read(const Request& request, Notes& notes) const = 0;
};

using Sources = std::vector<std::unique_ptr<Source>>;

}  // namespace farstep::internal

#endif  // FARSTEP_IO_SOURCE_H_
