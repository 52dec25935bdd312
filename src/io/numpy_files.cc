#include "io/numpy_files.h"

#include <zip.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>

#include "io/arrays.h"
#include "io/names.h"
#include "io/npy.h"
#include "io/size_limits.h"

namespace farstep::internal {
namespace {

namespace fs = std::filesystem;

struct Member {
  std::string name;
  NpyHeader header;
  std::function<std::vector<double>()> read;
};

Member MemberOf(std::string name, const std::string& file, std::size_t size,
                const std::function<ByteReader()>& open) {
  return {.name = std::move(name), .header = ReadNpyHeader(file, open(), size), .read = [=] {
            const ByteReader read = open();
            return ReadNpyData(file, read, ReadNpyHeader(file, read, size));
          }};
}

// Whether the arrays are shaped (episode, row) and (episode, row, column).
bool IsStacked(const std::vector<Member>& members) {
  const auto cube = std::ranges::find_if(members, [](const Member& member) {
    return member.header.shape.size() == 3 && member.header.item_bytes > 1;
  });
  return cube != members.end() && std::ranges::all_of(members, [&](const Member& member) {
           const std::vector<std::size_t>& a = member.header.shape;
           const std::vector<std::size_t>& b = cube->header.shape;
           return a.size() < 2 || (a[0] == b[0] && a[1] + 1 >= b[1] && a[1] <= b[1] + 1);
         });
}

// The array along axis `row_axis` and the one after it; `read` is left to the caller.
Array ShapeOf(const Member& member, std::size_t row_axis) {
  std::vector<std::size_t> shape = member.header.shape;
  shape.resize(row_axis + 2, 1);
  const std::size_t stack = row_axis == 0 ? 1 : shape[0];
  Array array{.name = member.name, .rows = shape[row_axis], .width = shape[row_axis + 1]};
  array.row_stride = member.header.fortran_order ? stack : array.width;
  array.column_stride = member.header.fortran_order ? stack * array.rows : 1;
  return array;
}

Array WholeArray(const Member& member) {
  Array array = ShapeOf(member, 0);
  array.read = [read = member.read](std::vector<double>& storage) {
    return std::span<const double>(storage = read());
  };
  return array;
}

// The episodes of a stack share one reading of it.
void AddStack(const Member& member, std::vector<std::vector<Array>>& episodes) {
  const auto numbers = std::make_shared<std::vector<double>>();
  for (std::size_t episode = 0; episode < episodes.size(); ++episode) {
    Array& array = episodes[episode].emplace_back(ShapeOf(member, 1));
    const std::size_t offset =
        episode * (member.header.fortran_order ? 1 : array.rows * array.width);
    array.read = [numbers, offset, read = member.read](std::vector<double>&) {
      if (numbers->empty()) *numbers = read();
      return std::span<const double>(*numbers).subspan(offset);
    };
  }
}

void AddSources(const std::string& file, std::vector<Member> members, Sources& sources) {
  Header header{.file = file};
  const auto drop = [&](const auto& unfit, std::string_view reason) {
    std::erase_if(members, [&](const Member& member) {
      if (unfit(member.header)) {
        header.unreadable.push_back({.name = member.name, .reason = std::string(reason)});
      }
      return unfit(member.header);
    });
  };
  drop(
      [](const NpyHeader& npy) { return npy.item_bytes == 0; },
      "holds text, objects, records or complex numbers (save it as a plain array of real numbers)");
  drop([](const NpyHeader& npy) { return npy.count == 0; }, "is empty (select another array)");
  const bool stacked = IsStacked(members);
  drop([&](const NpyHeader& npy) { return npy.shape.size() > (stacked ? 3 : 2); }, kTooManyAxes);
  const auto first = std::ranges::find_if(
      members, [](const Member& member) { return member.header.shape.size() > 1; });
  std::vector<std::vector<Array>> episodes(stacked ? first->header.shape[0] : 1);
  for (const Member& member : members) {
    if (stacked && member.header.shape.size() > 1) {
      AddStack(member, episodes);
    } else {
      for (std::vector<Array>& arrays : episodes) arrays.push_back(WholeArray(member));
    }
  }
  for (std::size_t episode = 0; episode < episodes.size(); ++episode) {
    if (stacked) header.episode = std::to_string(episode);
    sources.push_back(SourceOfArrays(header, std::move(episodes[episode])));
  }
}

std::shared_ptr<zip_t> OpenZip(const std::string& path) {
  zip_t* const archive = zip_open(path.c_str(), ZIP_RDONLY, nullptr);
  if (archive == nullptr)
    RefuseDamaged(path, "it cannot be opened as the ZIP archive that an NPZ file is");
  return {archive, &zip_discard};
}

ByteReader OpenZipMember(const std::string& path, const std::shared_ptr<zip_t>& archive,
                         const zip_stat_t& entry) {
  zip_file_t* const opened = zip_fopen_index(archive.get(), entry.index, 0);
  if (opened == nullptr) RefuseDamaged(path, zip_strerror(archive.get()));
  const std::shared_ptr<zip_file_t> member(opened,
                                           [archive](zip_file_t* file) { zip_fclose(file); });
  return [path, member, left = entry.size](char* buffer, std::size_t size) mutable {
    char beyond = 0;
    left -= size;
    // libzip compares the checksum only when a read finds the end.
    if (std::cmp_not_equal(zip_fread(member.get(), buffer, size), size) ||
        (left == 0 && zip_fread(member.get(), &beyond, 1) != 0)) {
      RefuseDamaged(path, "an array in it does not unpack to its size and checksum");
    }
  };
}

ByteReader OpenBytes(const std::string& path) {
  const auto stream = std::make_shared<std::ifstream>(path, std::ios::binary);
  return [path, stream](char* buffer, std::size_t size) {
    if (!stream->read(buffer, static_cast<std::streamsize>(size)))
      RefuseDamaged(path, "it cannot be read to the end of its array");
  };
}

// "runs/x_07.npy" is the array "x" of the log "runs/*07.npy".
std::pair<std::string, std::string> ArrayAndLog(const fs::path& path) {
  std::string stem = path.stem().string();
  const std::size_t end = stem.find_last_of("0123456789") + 1;
  std::size_t begin = end;
  while (begin > 0 && IsDigit(stem[begin - 1])) --begin;
  const std::string log = fmt::format("*{}{}.npy", stem.substr(begin, end - begin),
                                      end > 0 && end < stem.size() ? "*" : "");
  const std::string array(Trimmed(stem.erase(begin, end - begin), "_-. "));
  return {array.empty() ? "array" : array, (path.parent_path() / log).string()};
}

}  // namespace

Sources OpenNpz(const std::string& path) {
  std::shared_ptr<zip_t> listing = OpenZip(path);
  const zip_int64_t entries = zip_get_num_entries(listing.get(), 0);
  std::vector<Member> members;
  for (zip_int64_t index = 0; index < entries; ++index) {
    zip_stat_t entry{};
    if (zip_stat_index(listing.get(), index, 0, &entry) != 0)
      RefuseDamaged(path, zip_strerror(listing.get()));
    const std::string_view name = entry.name;
    if (!name.ends_with(".npy")) continue;
    const auto open = [path, entry, shared = std::weak_ptr(listing)] {
      if (const std::shared_ptr<zip_t> archive = shared.lock())
        return OpenZipMember(path, archive, entry);
      CheckExpansion(path, std::min<std::size_t>(entry.comp_size, fs::file_size(path)), entry.size);
      return OpenZipMember(path, OpenZip(path), entry);
    };
    members.push_back(
        MemberOf(std::string(name.substr(0, name.size() - 4)), path, entry.size, open));
    CheckColumnCount(path, members.size());
  }
  listing.reset();
  Sources sources;
  AddSources(path, std::move(members), sources);
  return sources;
}

Sources OpenNpyFiles(const std::vector<std::string>& paths) {
  std::map<std::string, std::vector<Member>, decltype(&NaturalLess)> logs(NaturalLess);
  for (const std::string& path : paths) {
    auto [array, log] = ArrayAndLog(path);
    logs[log].push_back(
        MemberOf(std::move(array), path, fs::file_size(path), [path] { return OpenBytes(path); }));
  }
  Sources sources;
  for (auto& [log, members] : logs) AddSources(log, std::move(members), sources);
  return sources;
}

}  // namespace farstep::internal
