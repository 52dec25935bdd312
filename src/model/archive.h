// What farstep's binary files are made of. docs/architecture.md gives the layouts.
#ifndef FARSTEP_MODEL_ARCHIVE_H_
#define FARSTEP_MODEL_ARCHIVE_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "farstep/data.h"
#include "nn/network.h"

namespace farstep::internal {

static_assert(std::endian::native == std::endian::little);

inline void Require(bool condition, const char* what) {
  if (!condition) throw std::invalid_argument(what);
}

// ByteWriter and ByteReader go through the same Transfer functions, so that they cannot disagree.
// Values may not be NaN, while Plain and List take any bytes. Lists and texts start with their
// size.
struct ByteWriter {
  static constexpr bool kReads = false;

  template <class T>
  void Plain(const T* values, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (count > 0) bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
  }
  template <class T>
  void Plain(const T& value) {
    Plain(&value, 1);
  }
  template <class T>
  void Values(const T* values, std::size_t count) {
    Plain(values, count);
  }
  // Of a list whose items follow, each in at least `item_bytes`.
  template <class Items>
  void Size(const Items& items, std::size_t /*item_bytes*/) {
    Plain(std::uint64_t{items.size()});
  }
  template <class Items>
  void List(const Items& items) {
    Size(items, 0);
    Plain(items.data(), items.size());
  }
  void Text(const std::string& text) { List(text); }

  std::string bytes;
};

struct ByteReader {
  static constexpr bool kReads = true;

  std::string_view Take(std::size_t size) {
    Require(size <= rest.size(), "it ends early");
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  }
  template <class T>
  void Plain(T* values, std::size_t count) {
    const std::string_view taken = Take(count * sizeof(T));
    taken.copy(reinterpret_cast<char*>(values), taken.size());
  }
  template <class T>
  void Plain(T& value) {
    Plain(&value, 1);
  }
  template <class T>
  void Values(T* values, std::size_t count) {
    Plain(values, count);
    Require(std::all_of(values, values + count, [](T value) { return !std::isnan(value); }),
            "it holds a NaN");
  }
  template <class Items>
  void Size(Items& items, std::size_t item_bytes) {
    std::uint64_t size = 0;
    Plain(size);
    Require(size <= rest.size() / item_bytes, "it ends early");
    items.resize(size);
  }
  template <class Items>
  void List(Items& items) {
    Size(items, sizeof(*items.data()));
    Plain(items.data(), items.size());
  }
  void Text(std::string& text) { List(text); }

  std::string_view rest;
  std::uint32_t version = 0;  // Of the file.
};

// [inputs][outputs] by layer, without the padding.
template <class Archive, class Owner>
void TransferWeights(Archive& archive, Owner& network) {
  for (const Layer& layer : network.layers()) {
    for (std::size_t i = 0; i < layer.inputs && layer.outputs > 0; ++i) {
      archive.Values(&network.weights()[layer.offset + i * layer.stride], layer.outputs);
    }
  }
}

// Its rows and its ending, without its name.
template <class Archive, class Owner>
void TransferEpisode(Archive& archive, const Schema& schema, Owner& episode) {
  archive.Plain(episode.rows);
  archive.Plain(episode.ending);
  for (const auto& [values, names] : {std::pair(&episode.states, &schema.state),
                                      {&episode.actions, &schema.action},
                                      {&episode.outputs, &schema.output}}) {
    archive.List(*values);
    Require(episode.rows > 0 && values->size() == episode.rows * names->size(),
            "an episode has the wrong size");
  }
}

// The options that a checkpoint was made under, by name and as text.
using NamedSettings = std::vector<std::pair<std::string, std::string>>;

template <class Archive, class Owner>
void TransferSettings(Archive& archive, Owner& settings) {
  archive.Size(settings, 2 * sizeof(std::uint64_t));
  for (auto& [name, value] : settings) {
    archive.Text(name);
    archive.Text(value);
  }
}

// Throws std::invalid_argument, naming the first setting that differs, and ending in `remedy`.
void CheckSameSettings(const NamedSettings& saved, const NamedSettings& given,
                       const std::string& file, const char* remedy);

struct FileKind {
  std::string_view magic;
  std::uint32_t version;
  const char* noun;
  const char* right_file;  // What to name instead of a file of another kind.
  const char* remedy;      // For a damaged one.
};

[[nodiscard]] std::uint32_t Checksum(std::string_view bytes);

// The magic, the version, the checksum and what `write` adds.
[[nodiscard]] std::string Seal(const FileKind& kind, const std::function<void(ByteWriter&)>& write);

// Gives `read` what follows the checksum, all of which it must take. A file of another kind, a
// newer or damaged one, and std::invalid_argument from `read` become a std::runtime_error.
void Unseal(const FileKind& kind, std::string_view bytes, const std::string& name,
            const std::function<void(ByteReader&)>& read);

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_ARCHIVE_H_
