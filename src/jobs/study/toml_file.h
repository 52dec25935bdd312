// Reading the parts of a study's file, with its name and line in every message.
#ifndef FARSTEP_JOBS_STUDY_TOML_FILE_H_
#define FARSTEP_JOBS_STUDY_TOML_FILE_H_

#include <string>
#include <utility>
#include <vector>

#include "jobs/study/experiment.h"
#include "jobs/toml_values.h"

namespace farstep::internal {

class TomlFile {
 public:
  TomlFile(std::string_view text, const std::string& name)
      : name_(name), root_(ParseToml(text, name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const toml::table& root() const { return root_; }

  [[noreturn]] void Fail(const toml::node& node, const std::string& message) const;

  // Runs `work`, and gives a std::invalid_argument from it the place of `node`.
  template <class Work>
  auto At(const toml::node& node, const Work& work) const {
    try {
      return work();
    } catch (const std::invalid_argument& error) {
      Fail(node, error.what());
    }
  }

  // A table's entries, in the order of the file.
  using Entries = std::vector<std::pair<std::string, const toml::node*>>;
  [[nodiscard]] Entries EntriesOf(const toml::node& table) const;
  void RequireKnownKeys(const toml::node& table, const Values& keys) const;
  [[nodiscard]] Values ValuesOf(const toml::node& node) const;

  // Sets `field` if the table has the key.
  template <class T>
  void Read(const toml::node& table, const std::string& key, T& field) const {
    const toml::node* node = table.as_table()->get(key);
    if (node == nullptr) return;
    const Settings one = {{key, ValuesOf(*node)}};
    At(*node, [&] { ReadSetting(one, key, field); });
  }

 private:
  std::string name_;
  toml::table root_;
};

// Fills in the axes and cells of an experiment whose kind is set. `used` gains the names of those
// of `options.set` that applied.
void ReadGrid(const TomlFile& file, const StudyOptions& options, Experiment& experiment,
              Values& used);

// Fills in the views and metrics of an experiment whose axes are set.
void ReadViews(const TomlFile& file, Experiment& experiment);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_TOML_FILE_H_
