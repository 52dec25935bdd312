#include "control/checkpoint.h"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>
#include <vector>

#include "base/files.h"
#include "model/archive.h"

namespace farstep::internal {
namespace {

constexpr FileKind kKind{std::string_view("farstepL", 8), 1, "checkpoint of control --learn",
                         "Choose another folder as out", "Remove it to learn afresh"};

using Texts = std::map<std::string, std::string>;
using Pairs = std::vector<std::pair<std::string, std::string>>;

template <class Archive, class Episodes>
void Transfer(Archive& archive, Pairs& settings, Episodes& episodes, std::string& model) {
  archive.Size(settings, 2 * sizeof(std::uint64_t));
  for (auto& [name, value] : settings) {
    archive.Text(name);
    archive.Text(value);
  }
  archive.Size(episodes, 6 * sizeof(std::uint64_t));
  for (auto& episode : episodes) {
    archive.Text(episode.name);
    archive.Text(episode.source);
    archive.Plain(episode.rows);
    archive.Plain(episode.ending);
    for (auto* values : {&episode.states, &episode.actions, &episode.outputs})
      archive.List(*values);
  }
  archive.Text(model);
}

void CheckSame(const Texts& saved, const Texts& given, const std::filesystem::path& path) {
  const auto text = [](const Texts& settings, const std::string& name) {
    return settings.contains(name) ? '"' + settings.at(name) + '"' : "the default";
  };
  for (const Texts* settings : {&saved, &given}) {
    for (const auto& [name, value] : *settings) {
      if (text(saved, name) == text(given, name)) continue;
      throw std::invalid_argument(
          fmt::format("\"{}\" was learned with {} as {}, and now it is {}. Give the same options "
                      "to go on, or another folder as out.",
                      path.string(), text(saved, name), name, text(given, name)));
    }
  }
}

}  // namespace

void Checkpoint::Save(const std::filesystem::path& path) const {
  Pairs pairs(settings.begin(), settings.end());
  std::string bytes = model ? model->ToBytes() : "";
  WriteFileAtomically(path, Seal(kKind, [&](ByteWriter& writer) {
                        Transfer(writer, pairs, logs.episodes, bytes);
                      }));
}

void Checkpoint::Resume(const std::filesystem::path& path) {
  Pairs pairs;
  std::string bytes;
  Unseal(kKind, ReadFile(path), path.string(),
         [&](ByteReader& reader) { Transfer(reader, pairs, logs.episodes, bytes); });
  CheckSame({pairs.begin(), pairs.end()}, settings, path);
  if (!bytes.empty()) model = Model::FromBytes(bytes, path.string());
}

}  // namespace farstep::internal
