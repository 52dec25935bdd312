#include "control/checkpoint.h"

#include "base/files.h"
#include "model/archive.h"

namespace farstep::internal {
namespace {

constexpr FileKind kKind{std::string_view("farstepL", 8), 1, "checkpoint of control --learn",
                         "another folder as out", "remove it to learn afresh"};

template <class Archive, class Episodes>
void Transfer(Archive& archive, NamedSettings& settings, Episodes& episodes, std::string& model) {
  TransferSettings(archive, settings);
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

}  // namespace

void Checkpoint::Save(const std::filesystem::path& path) const {
  NamedSettings pairs(settings.begin(), settings.end());
  std::string bytes = model ? model->ToBytes() : "";
  WriteFileAtomically(path, Seal(kKind, [&](ByteWriter& writer) {
                        Transfer(writer, pairs, logs.episodes, bytes);
                      }));
}

void Checkpoint::Resume(const std::filesystem::path& path) {
  NamedSettings pairs;
  std::string bytes;
  Unseal(kKind, ReadFile(path), path.string(),
         [&](ByteReader& reader) { Transfer(reader, pairs, logs.episodes, bytes); });
  CheckSameSettings(pairs, {settings.begin(), settings.end()}, path.string(),
                    "another folder as out");
  if (!bytes.empty()) model = Model::FromBytes(bytes, path.string());
}

}  // namespace farstep::internal
