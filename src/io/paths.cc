#include "io/paths.h"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>

#include "io/csv.h"
#include "io/hdf5_file.h"
#include "io/matlab_file.h"
#include "io/names.h"
#include "io/numpy_files.h"
#include "io/reader_files.h"

namespace farstep::internal {
namespace {

namespace fs = std::filesystem;

std::string Ending(const fs::path& path) {
  const std::string ending = Lowercase(path.extension().string());
  return ending == ".gz" ? Lowercase(path.stem().extension().string()) : ending;
}

std::vector<fs::path> Expand(const std::string& path) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) return {path};
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, &globfree);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it is safe without GLOB_TILDE.
  if (glob(path.c_str(), GLOB_NOSORT, nullptr, &found) != 0) {
    Refuse("\"{}\" matches no file or folder. Check the path.", path);
  }
  const std::span matches(found.gl_pathv, found.gl_pathc);
  return {matches.begin(), matches.end()};
}

// Endings are tried in tiers, as a README.txt often lies beside logs, and a ULog file beside the
// CSV files made from it.
std::vector<fs::path> LogsInFolder(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename().string();
    // A LeRobot data set keeps tables of tasks and statistics there.
    if (name.starts_with('.') || (name == "meta" && fs::exists(entry->path() / "info.json"))) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  for (const std::string_view endings : std::initializer_list<std::string_view>{
           ".csv .tsv .npy .npz .mat .h5 .hdf5", kReaderEndings, ".txt .dat .log"}) {
    std::vector<fs::path> logs;
    std::ranges::copy_if(files, std::back_inserter(logs),
                         [&](const fs::path& file) { return IsOneOf(Ending(file), endings); });
    if (!logs.empty()) return logs;
  }
  Refuse(
      "The folder \"{}\" holds no CSV, TSV, NumPy, MATLAB, HDF5, Parquet, ULog or bag file. Name "
      "the files themselves if they have other endings.",
      folder.string());
}

}  // namespace

std::vector<std::string> FindFiles(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    for (const fs::path& match : Expand(path)) {
      for (const fs::path& file :
           fs::is_directory(match) ? LogsInFolder(match) : std::vector{match}) {
        if (!fs::is_regular_file(file)) {
          Refuse("\"{}\" is not a regular file. Save the log to a file, and give that.",
                 file.string());
        }
        files.push_back(file.string());
      }
    }
  }
  std::ranges::sort(files, NaturalLess);
  std::set<fs::path> seen;
  std::erase_if(files,
                [&](const std::string& file) { return !seen.insert(fs::canonical(file)).second; });
  return files;
}

Sources OpenPaths(const std::vector<std::string>& paths, const Reader& reader) {
  Sources sources;
  std::vector<std::string> single_arrays;
  const auto add = [&](Sources more) { std::ranges::move(more, std::back_inserter(sources)); };
  for (const std::string& file : FindFiles(paths)) {
    const std::string ending = Ending(file);
    if (IsOneOf(ending, kReaderEndings)) {
      add(OpenWithReader(file, ending, reader));
    } else if (ending == ".npy") {
      single_arrays.push_back(file);
    } else if (ending == ".npz") {
      add(OpenNpz(file));
    } else if (ending == ".mat") {
      sources.push_back(OpenMatlab(file));
    } else if (IsOneOf(ending, ".h5 .hdf5")) {
      add(OpenHdf5(file));
    } else {
      sources.push_back(OpenCsv(file));
    }
  }
  add(OpenNpyFiles(single_arrays));
  return sources;
}

}  // namespace farstep::internal
