#include "model/archive.h"

#include <fmt/core.h>
#include <zlib.h>

#include <cstring>

namespace farstep::internal {

void CheckSameSettings(const NamedSettings& saved, const NamedSettings& given,
                       const std::string& file, const char* remedy) {
  const auto text = [](const NamedSettings& settings, const std::string& name) {
    const auto found = std::ranges::find(settings, name, &NamedSettings::value_type::first);
    return found != settings.end() ? '"' + found->second + '"' : "the default";
  };
  for (const NamedSettings* settings : {&given, &saved}) {
    for (const auto& [name, value] : *settings) {
      if (text(saved, name) == text(given, name)) continue;
      throw std::invalid_argument(fmt::format(
          "\"{}\" was learned with {} as {}, and now it is {}. Give the same options to go on, or "
          "{}.",
          file, text(saved, name), name, text(given, name), remedy));
    }
  }
}

std::uint32_t Checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string Seal(const FileKind& kind, const std::function<void(ByteWriter&)>& write) {
  ByteWriter file{std::string(kind.magic)};
  std::uint32_t checksum = 0;
  file.Plain(kind.version);
  file.Plain(checksum);
  const std::size_t body = file.bytes.size();
  write(file);
  checksum = Checksum(std::string_view(file.bytes).substr(body));
  std::memcpy(&file.bytes[body - sizeof(checksum)], &checksum, sizeof(checksum));
  return std::move(file.bytes);
}

void Unseal(const FileKind& kind, std::string_view bytes, const std::string& name,
            const std::function<void(ByteReader&)>& read) {
  if (!bytes.starts_with(kind.magic) && !kind.magic.starts_with(bytes)) {
    throw std::runtime_error(
        fmt::format("\"{}\" is not a farstep {}. Name {}.", name, kind.noun, kind.right_file));
  }
  try {
    ByteReader reader{bytes};
    reader.Take(kind.magic.size());
    std::uint32_t checksum = 0;
    reader.Plain(reader.version);
    reader.Plain(checksum);
    if (reader.version > kind.version) {
      throw std::runtime_error(
          fmt::format("\"{}\" has format version {}; this build reads up to version {}. Upgrade "
                      "farstep to open it.",
                      name, reader.version, kind.version));
    }
    Require(reader.version > 0 && checksum == Checksum(reader.rest), "its checksum does not match");
    read(reader);
    Require(reader.rest.empty(), "it has bytes after its end");
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(
        fmt::format("\"{}\" is damaged or cut off after {} bytes: {}. Copy it again, or {}.", name,
                    bytes.size(), error.what(), kind.remedy));
  }
}

}  // namespace farstep::internal
