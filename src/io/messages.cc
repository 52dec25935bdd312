#include "io/messages.h"

#include <algorithm>

#include "io/names.h"

namespace farstep::internal {

void RefuseDamaged(std::string_view file, std::string_view cause) {
  Refuse("\"{}\" is damaged or cut off: {}. Copy or save it again.", file, cause);
}

std::string Quoted(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, '?');
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

std::string Listed(const std::vector<std::string>& names, std::size_t most) {
  std::string list;
  std::size_t next = 0;
  for (std::size_t shown = 0; next < names.size() && shown < most; ++shown) {
    const std::string_view array = ArrayOf(names[next]);
    std::size_t width = 0;
    while (next + width < names.size() && names[next + width] == ElementName(array, width)) ++width;
    const std::string quoted =
        Quoted(width > 1 ? fmt::format("{}[0..{}]", array, width - 1) : names[next]);
    list += (shown > 0 ? ", " : "") + quoted.substr(1, quoted.size() - 2);
    next += std::max<std::size_t>(width, 1);
  }
  if (next < names.size()) list += fmt::format(" and {} more", names.size() - next);
  return names.empty() ? "none" : list;
}

void Notes::Add(std::string sentence) {
  if (std::ranges::find(sentences_, sentence) == sentences_.end()) {
    sentences_.push_back(std::move(sentence));
  }
}

Notes::Tally& Notes::TallyOf(std::string_view event) {
  const auto found = std::ranges::find(tallies_, event, &Tally::event);
  return found != tallies_.end() ? *found
                                 : tallies_.emplace_back(Tally{.event = std::string(event)});
}

std::string Notes::Tally::Sentence() const {
  return fmt::format("{} ({}): {}{}.", event, count == 1 ? "once" : fmt::format("{} times", count),
                     places, count > kPlacesShown ? "; and more" : "");
}

std::vector<std::string> Notes::Sentences() const {
  std::vector<std::string> sentences = sentences_;
  for (const Tally& tally : tallies_) sentences.push_back(tally.Sentence());
  return sentences;
}

std::vector<Fault> Notes::Faults() const {
  std::vector<Fault> faults;
  for (const Tally& tally : tallies_) {
    if (tally.fault) faults.push_back({tally.count, tally.Sentence()});
  }
  return faults;
}

}  // namespace farstep::internal
