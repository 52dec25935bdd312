#include "jobs/study/experiment.h"

#include <filesystem>

#include "base/files.h"
#include "jobs/spelling.h"
#include "jobs/study/built_in.h"
#include "jobs/study/toml_file.h"

namespace farstep {
namespace internal {
namespace {

namespace fs = std::filesystem;

bool IsFile(const std::string& study) { return study.ends_with(".toml"); }

std::string TextOf(const std::string& study) {
  if (IsFile(study)) return ReadFile(study);
  Values names;
  for (const auto& [name, text] : BuiltInFiles()) {
    if (name == study) return std::string(text);
    names.emplace_back(name);
  }
  throw std::invalid_argument(
      fmt::format("There is no built-in study \"{}\".{} Run farstep study to list them, or give a "
                  "file that ends in .toml.",
                  study, Suggestion(study, names)));
}

class StudyReader {
 public:
  explicit StudyReader(const StudyOptions& options) : options_(options) {}

  StudyPlan Read(const std::string& study) {
    if (!options_.logs.empty() && !fs::is_directory(options_.logs)) {
      throw std::invalid_argument(fmt::format("logs is \"{}\". Give a folder.", options_.logs));
    }
    Add(study);
    for (const std::string& text : options_.set) {
      const std::string key = OptionName(text.substr(0, text.find('=')));
      if (Contains(used_, key)) continue;
      Values known;
      for (const Experiment& one : plan_.experiments) {
        known.insert(known.end(), one.axes.begin(), one.axes.end());
        known.insert(known.end(), one.kind->settings.begin(), one.kind->settings.end());
      }
      throw std::invalid_argument(fmt::format("\"{}\" has no axis or setting \"{}\".{}", study, key,
                                              Suggestion(key, known)));
    }
    return std::move(plan_);
  }

 private:
  void Add(const std::string& study) {
    const TomlFile file(TextOf(study), study);
    const toml::table& root = file.root();
    Experiment experiment;
    experiment.title = experiment.name = IsFile(study) ? fs::path(study).stem().string() : study;
    file.Read(root, "title", experiment.title);
    file.Read(root, "about", experiment.about);
    if (names_.empty()) plan_.title = experiment.title;
    // A name is that of a CSV file. This also ends a circle of includes.
    std::ranges::replace(experiment.name, '/', '-');
    if (Contains(names_, experiment.name)) {
      file.Fail(root, "A study of this name is already included. Rename or remove one.");
    }
    names_.push_back(experiment.name);

    if (root.contains("include")) {
      file.RequireKnownKeys(root, {"title", "about", "include"});
      if (names_.size() == 1) plan_.about = experiment.about;
      for (const std::string& part : file.ValuesOf(*root.get("include"))) {
        Add(IsFile(part) ? (fs::path(study).parent_path() / part).string() : part);
      }
      return;
    }
    file.RequireKnownKeys(
        root, {"title", "about", "kind", "metrics", "settings", "grid", "quick", "plot", "table"});
    std::string kind = "fit";
    file.Read(root, "kind", kind);
    experiment.kind =
        file.At(root.contains("kind") ? *root.get("kind") : root, [&] { return &FindKind(kind); });
    ReadGrid(file, options_, experiment, used_);
    ReadViews(file, experiment);
    plan_.experiments.push_back(std::move(experiment));
  }

  const StudyOptions& options_;
  StudyPlan plan_;
  Values names_;
  Values used_;
};

}  // namespace

StudyPlan ReadStudy(const std::string& study, const StudyOptions& options) {
  return StudyReader(options).Read(study);
}

std::string LabelsText(const Labels& labels, const Values& axes) {
  Values parts;
  for (const std::string& axis : axes) {
    const auto found = labels.find(axis);
    if (found == labels.end()) continue;
    const std::string& value = found->second;
    const bool telling = value.find_first_not_of("0123456789+-.,e") != std::string::npos &&
                         value != "true" && value != "false";
    parts.push_back(telling ? value : axis + " " + value);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace internal

std::vector<BuiltInStudy> BuiltInStudies() {
  std::vector<BuiltInStudy> studies;
  for (const auto& [name, text] : internal::BuiltInFiles()) {
    BuiltInStudy& study = studies.emplace_back();
    study.name = name;
    study.toml = text;
    const internal::TomlFile file(text, study.name);
    file.Read(file.root(), "title", study.title);
  }
  return studies;
}

}  // namespace farstep
