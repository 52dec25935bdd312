#include "io/hdf5_file.h"

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "io/arrays.h"
#include "io/names.h"
#include "io/size_limits.h"

namespace farstep::internal {
namespace {

class Handle {
 public:
  Handle(hid_t id) : id_(id) {}  // NOLINT(google-explicit-constructor)
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

hid_t OpenFile(const std::string& path) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access = H5Pcreate(H5P_FILE_ACCESS);
  // Locks fail on read-only and network file systems.
  H5Pset_file_locking(*access, false, true);
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, *access);
  if (file < 0) RefuseDamaged(path, "it cannot be opened as HDF5");
  return file;
}

// Links to other files are not followed.
std::vector<std::string> ListObjects(const std::string& path, hid_t file) {
  std::vector<std::string> names;
  const auto visit = [](hid_t, const char* name, const H5L_info_t* link,
                        void* list) noexcept -> herr_t {
    try {
      if (link->type == H5L_TYPE_HARD)
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    } catch (const std::bad_alloc&) {
      return -1;
    }
  };
  if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, visit, &names) < 0)
    RefuseDamaged(path, "its groups cannot be listed");
  std::ranges::sort(names, NaturalLess);
  return names;
}

// Why the data set cannot be read, with the remedy, or nothing.
std::string_view Obstacle(hid_t set) {
  const Handle type = H5Dget_type(set);
  const Handle space = H5Dget_space(set);
  const Handle creation = H5Dget_create_plist(set);
  const H5T_class_t kind = H5Tget_class(*type);
  if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM) {
    return "holds text or records (save it as a plain array of numbers)";
  }
  if (H5Sget_simple_extent_ndims(*space) > 2) return kTooManyAxes;
  if (H5Sget_simple_extent_npoints(*space) <= 0) return "is empty (select another array)";
  if (H5Pget_external_count(*creation) > 0 || H5Pget_layout(*creation) == H5D_VIRTUAL) {
    return "is stored in other files (copy its values into this one)";
  }
  for (int i = 0; i < H5Pget_nfilters(*creation); ++i) {
    if (H5Zfilter_avail(
            H5Pget_filter2(*creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr)) <= 0) {
      return "is compressed with a filter such as lzf, which this HDF5 library lacks (save it with "
             "compression='gzip')";
    }
  }
  return {};
}

std::span<const double> ReadNumbers(const std::string& path, const std::string& name,
                                    std::size_t rows, std::size_t width,
                                    std::vector<double>& storage) {
  CheckValueCount(path, rows, width);
  const auto lock = LockHdf5();
  const Handle file = OpenFile(path);
  const Handle set = H5Dopen2(*file, name.c_str(), H5P_DEFAULT);
  const Handle type = H5Dget_type(*set);
  const hsize_t count = rows * width;
  CheckExpansion(path, std::filesystem::file_size(path), count * H5Tget_size(*type));
  storage.resize(count);
  const Handle memory = H5Screate_simple(1, &count, nullptr);
  if (H5Dread(*set, H5T_NATIVE_DOUBLE, *memory, H5S_ALL, H5P_DEFAULT, storage.data()) < 0) {
    RefuseDamaged(path, fmt::format("the data set {} cannot be read", Quoted(name)));
  }
  return storage;
}

// The length of the start of `name` that is an episode's group, or 0.
std::size_t EpisodeGroupLength(std::string_view name) {
  for (std::size_t begin = 0, end = name.find('/'); end != std::string_view::npos;
       begin = end + 1, end = name.find('/', begin)) {
    const std::string group = Lowercase(name.substr(begin, end - begin));
    if (!group.empty() && IsDigit(group.back()) &&
        (std::ranges::all_of(group, IsDigit) ||
         IsOneOf(Trimmed(group, "0123456789_- "),
                 "episode ep demo traj trajectory trial run rollout"))) {
      return end;
    }
  }
  return 0;
}

struct Group {
  Header header;
  std::vector<Array> arrays;
};

void AddObject(const std::string& path, hid_t file, const std::string& name,
               const std::string& short_name, Group& group) {
  const Handle object = H5Oopen(file, name.c_str(), H5P_DEFAULT);
  if (*object >= 0 && H5Iget_type(*object) != H5I_DATASET) return;
  const std::string_view obstacle =
      *object < 0
          ? "is damaged, or too new for this HDF5 library (save it again without libver='latest')"
          : Obstacle(*object);
  if (!obstacle.empty()) {
    group.header.unreadable.push_back({.name = short_name, .reason = std::string(obstacle)});
    return;
  }
  std::array<hsize_t, 2> shape = {1, 1};
  H5Sget_simple_extent_dims(*Handle(H5Dget_space(*object)), shape.data(), nullptr);
  group.arrays.push_back({.name = short_name,
                          .rows = shape[0],
                          .width = shape[1],
                          .row_stride = shape[1],
                          .read = [=](std::vector<double>& storage) {
                            return ReadNumbers(path, name, shape[0], shape[1], storage);
                          }});
}

std::map<std::string, Group, decltype(&NaturalLess)> ListGroups(const std::string& path) {
  const auto lock = LockHdf5();
  const Handle file = OpenFile(path);
  std::map<std::string, Group, decltype(&NaturalLess)> groups(NaturalLess);
  for (const std::string& name : ListObjects(path, *file)) {
    const std::size_t length = EpisodeGroupLength(name);
    AddObject(path, *file, name, name.substr(length > 0 ? length + 1 : 0),
              groups[name.substr(0, length)]);
  }
  // What lies outside the episodes describes them, as robomimic's masks do.
  if (groups.size() > 1) groups.erase("");
  if (groups.empty()) Refuse("\"{}\" holds no data sets. Leave it out.", path);
  return groups;
}

}  // namespace

std::unique_lock<std::mutex> LockHdf5() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

Sources OpenHdf5(const std::string& path) {
  Sources sources;
  for (auto& [name, group] : ListGroups(path)) {
    group.header.file = path;
    group.header.episode = name.starts_with("data/") ? name.substr(5) : name;
    sources.push_back(SourceOfArrays(std::move(group.header), std::move(group.arrays)));
  }
  return sources;
}

}  // namespace farstep::internal
