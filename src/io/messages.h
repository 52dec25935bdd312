// Refusals and notes.
#ifndef FARSTEP_IO_MESSAGES_H_
#define FARSTEP_IO_MESSAGES_H_

#include <fmt/core.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "farstep/data.h"

namespace farstep::internal {

template <class Error = std::runtime_error, class... Arguments>
[[noreturn]] void Refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

[[noreturn]] void RefuseDamaged(std::string_view file, std::string_view cause);

// In quotes, cut short, and with control characters replaced.
std::string Quoted(std::string_view text);
// "a, b and 7 more", with the columns of an array written as "x[0..44]".
std::string Listed(const std::vector<std::string>& names, std::size_t most = 60);

// What the loader chose or repaired. Repeats are merged, so that the notes stay few.
class Notes {
 public:
  void Add(std::string sentence);
  // Becomes "EVENT: 12 times, at PLACE; PLACE; ...". `place` is called for the first few alone.
  template <class Place>
  void Count(std::string_view event, const Place& place) {
    Tally& tally = TallyOf(event);
    if (++tally.count <= kPlacesShown) tally.places += (tally.count > 1 ? "; " : "") + place();
  }
  // Count, for damage to the log.
  template <class Place>
  void CountFault(std::string_view event, const Place& place) {
    Count(event, place);
    TallyOf(event).fault = true;
  }
  [[nodiscard]] std::vector<std::string> Sentences() const;
  [[nodiscard]] std::vector<Fault> Faults() const;

 private:
  static constexpr std::size_t kPlacesShown = 5;
  struct Tally {
    std::string event;
    std::string places;
    std::size_t count = 0;
    bool fault = false;

    [[nodiscard]] std::string Sentence() const;
  };
  Tally& TallyOf(std::string_view event);

  std::vector<std::string> sentences_;
  std::vector<Tally> tallies_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_IO_MESSAGES_H_
