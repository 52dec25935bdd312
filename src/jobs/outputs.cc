#include "jobs/outputs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "base/files.h"
#include "farstep/jobs.h"
#include "io/paths.h"

namespace farstep {
namespace {

namespace fs = std::filesystem;

constexpr std::array kFitFiles = {"model.farstep", "report.html", "summary.json"};

std::runtime_error Unwritable(const fs::path& path, const std::string& cause) {
  return std::runtime_error(
      fmt::format("Cannot write \"{}\": {}. Choose another place.", path.string(), cause));
}

// A new folder with a name of its own, removed with its contents.
class DraftFolder {
 public:
  DraftFolder(const fs::path& parent, const fs::path& purpose) {
    std::string name = (parent / ".farstep-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
      throw Unwritable(purpose, std::generic_category().message(errno));
    }
    path_ = name;
  }
  DraftFolder(const DraftFolder&) = delete;
  DraftFolder& operator=(const DraftFolder&) = delete;
  ~DraftFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace

// Tries it, because permissions do not tell the whole story.
void internal::CheckWritable(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_other(file, ignored)) return;
  if (fs::is_directory(file, ignored) || !file.has_filename()) {
    throw Unwritable(file, "it is a folder");
  }
  fs::path folder = fs::absolute(file).parent_path();
  while (fs::symlink_status(folder, ignored).type() == fs::file_type::not_found) {
    folder = folder.parent_path();
  }
  const DraftFolder probe(folder, file);
}

void internal::CreateFolder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw Unwritable(folder, error.message());
}

void CheckFitFolder(const fs::path& folder) {
  for (const char* name : kFitFiles) internal::CheckWritable(folder / name);
}

std::vector<std::string> SaveFiles(const std::vector<NamedFile>& files, const fs::path& folder) {
  for (const NamedFile& file : files) internal::CheckWritable(folder / file.name);
  internal::CreateFolder(folder);
  const DraftFolder draft(folder, folder);
  for (const auto& [name, content] : files)
    internal::WriteFileAtomically(draft.path() / name, content);
  std::vector<std::string> paths;
  for (const auto& [name, content] : files) {
    std::error_code ignored;
    if (const auto old = fs::status(folder / name, ignored); fs::is_regular_file(old)) {
      fs::permissions(draft.path() / name, old.permissions(), ignored);
    }
    fs::rename(draft.path() / name, folder / name);
    paths.push_back((folder / name).string());
  }
  return paths;
}

void SaveFit(const FitResult& result, const fs::path& folder, const std::string& command) {
  SaveFiles({{kFitFiles[0], result.model.ToBytes()},
             {kFitFiles[1], ReportHtml(result, command)},
             {kFitFiles[2], SummaryJson(result, command)}},
            folder);
}

void internal::CheckOutputFile(const fs::path& file, const Invocation& call) {
  CheckWritable(file);
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return;
  Values inputs = call.arguments.contains("data") ? FindFiles(call.arguments.at("data")) : Values();
  inputs.insert(inputs.end(), call.models.begin(), call.models.end());
  inputs.push_back(call.config);
  for (const std::string& input : inputs) {
    if (fs::equivalent(file, input, ignored)) {
      throw std::invalid_argument(fmt::format(
          "--out would overwrite \"{}\", which is an input. Choose another file.", file.string()));
    }
  }
}

void internal::WriteOutputFile(const fs::path& file, const std::string& bytes) {
  CreateFolder(file.parent_path());
  WriteFileAtomically(file, bytes);
}

}  // namespace farstep
