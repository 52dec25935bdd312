// From [settings], [grid], [quick] and the user's changes to one set of settings for each cell.
#include <filesystem>
#include <iterator>

#include "jobs/spelling.h"
#include "jobs/study/toml_file.h"
#include "report/text.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostCells = 100'000;
constexpr std::string_view kLogsMark = "{logs}";

// The values of an axis. Joined, they are the value of a setting.
using AxisValues = std::vector<Values>;
using Overrides = std::map<std::string, AxisValues>;

AxisValues AxisValuesOf(const toml::node& node) {
  AxisValues choices;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) Flatten(item, choices.emplace_back());
  } else {
    Flatten(node, choices.emplace_back());
  }
  return choices;
}

// The value is TOML, or the items of a TOML array, or else plain words between commas.
std::pair<std::string, AxisValues> ParseOverride(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw std::invalid_argument(fmt::format("set is \"{}\". Give NAME=VALUE.", text));
  }
  const std::string value = text.substr(equals + 1);
  AxisValues choices;
  try {
    const std::string array = value.starts_with('[') ? value : "[" + value + "]";
    choices = AxisValuesOf(*ParseToml("value = " + array, "").get("value"));
  } catch (const std::invalid_argument&) {
    for (const std::string& word : SplitList(value)) choices.push_back({word});
  }
  return {OptionName(text.substr(0, equals)), choices};
}

bool IsParameter(const std::string& key, const Settings& settings) {
  const auto given = settings.find("system");
  if (given == settings.end()) return false;
  static const std::vector<SystemDescription> systems = ListSystems();
  return std::ranges::any_of(systems, [&](const SystemDescription& system) {
    return Values{system.name} == given->second &&
           std::ranges::count(system.parameters, key, &SystemParameter::name) > 0;
  });
}

class GridReader {
 public:
  GridReader(const TomlFile& file, const StudyOptions& options, Experiment& experiment,
             Values& used)
      : file_(file), options_(options), experiment_(experiment), used_(used) {
    const toml::node* quick = file.root().get("quick");
    if (quick != nullptr && small()) {
      for (const auto& [key, node] : file.EntriesOf(*quick)) {
        places_[key] = node;
        quick_[key] = overrides_[key] = file.At(*node, [&] { return AxisValuesOf(*node); });
      }
    }
    for (const std::string& text : options.set) {
      auto [key, choices] = ParseOverride(text);
      quick_.erase(key);
      overrides_[key] = std::move(choices);
    }
  }

  void Run() {
    std::vector<Cell> cells(1);
    if (const toml::node* table = file_.root().get("settings")) {
      AddSettings(*table, "", cells.front().settings);
    }
    if (const toml::node* grid = file_.root().get("grid")) cells = Expand(*grid, cells);
    for (Cell& cell : cells) {
      ApplyOverrides(cell.settings);
      NameParameters(cell.settings);
      if (!ResolvePaths(cell.settings)) continue;
      try {
        experiment_.kind->simplify(cell.settings, options_.tiny);
      } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(fmt::format("\"{}\": {}", file_.name(), error.what()));
      }
      experiment_.cells.push_back(std::move(cell));
    }
  }

 private:
  [[nodiscard]] bool small() const { return options_.quick || options_.tiny; }

  void AddSettings(const toml::node& table, const std::string& prefix, Settings& settings) {
    for (const auto& [name, node] : file_.EntriesOf(table)) {
      const std::string key = prefix.empty() ? OptionName(name) : prefix + name;
      if (key == "grid") continue;
      if (node->is_table()) {
        AddSettings(*node, key + ".", settings);
      } else {
        settings[key] = file_.ValuesOf(*node);
        places_[key] = node;
      }
    }
  }

  // The first axis changes slowest.
  std::vector<Cell> Expand(const toml::node& grid, std::vector<Cell> cells) {
    for (const auto& [name, node] : file_.EntriesOf(grid)) {
      const std::string axis = OptionName(name);
      if (axis == "metric" || axis == "channel" || axis == "at" || axis == "value") {
        file_.Fail(*node, fmt::format("An axis cannot be called {}. Rename it.", axis));
      }
      AddMissing({axis}, experiment_.axes);
      if (overrides_.contains(axis)) AddMissing({axis}, used_);
      std::vector<Cell> crossed;
      for (const Cell& cell : cells) {
        std::ranges::move(
            node->is_table() ? Variants(axis, *node, cell) : Points(axis, *node, cell),
            std::back_inserter(crossed));
        if (crossed.size() <= kMostCells) continue;
        file_.Fail(*node, fmt::format("The grid has more than {} cells. Split it.", kMostCells));
      }
      if (crossed.empty()) file_.Fail(*node, fmt::format("{} has no values. Give some.", axis));
      cells = std::move(crossed);
    }
    return cells;
  }

  std::vector<Cell> Points(const std::string& axis, const toml::node& node, const Cell& cell) {
    places_[axis] = &node;
    AxisValues choices = file_.At(node, [&] { return AxisValuesOf(node); });
    if (axis == "seed" && small() && !choices.empty()) choices.resize(1);
    if (overrides_.contains(axis)) choices = overrides_.at(axis);
    std::vector<Cell> cells;
    Values seen;
    for (const Values& choice : choices) {
      const std::string label = fmt::format("{}", fmt::join(choice, ","));
      if (Contains(seen, label)) file_.Fail(node, fmt::format("{} has {} twice.", axis, label));
      seen.push_back(label);
      cells.push_back(cell);
      cells.back().labels[axis] = label;
      cells.back().settings[axis] = choice;
    }
    return cells;
  }

  std::vector<Cell> Variants(const std::string& axis, const toml::node& node, const Cell& cell) {
    const auto wanted = overrides_.find(axis);
    std::vector<Cell> cells;
    Values names;
    for (const auto& [name, variant] : file_.EntriesOf(node)) {
      names.push_back(name);
      Cell one = cell;
      one.labels[axis] = name;
      AddSettings(*variant, "", one.settings);
      const toml::node* grid = variant->as_table()->get("grid");
      // Even a variant that is left out has axes that the views may name.
      std::vector<Cell> own = grid != nullptr ? Expand(*grid, {one}) : std::vector{one};
      if (wanted != overrides_.end() && !Contains(wanted->second, Values{name})) continue;
      std::ranges::move(own, std::back_inserter(cells));
    }
    for (const Values& choice : wanted == overrides_.end() ? AxisValues() : wanted->second) {
      if (choice.size() == 1 && Contains(names, choice.front())) continue;
      file_.Fail(node, fmt::format("{} has no variant \"{}\". Give some of {}.", axis,
                                   fmt::join(choice, ","), fmt::join(names, ", ")));
    }
    return cells;
  }

  [[nodiscard]] bool Takes(const std::string& key) const {
    return !Only({{key, {}}}, experiment_.kind->settings).empty();
  }

  // What the user sets may be meant for another study of a collection.
  void ApplyOverrides(Settings& settings) {
    for (const bool parameters : {false, true}) {
      for (const auto& [key, choices] : overrides_) {
        if (Contains(experiment_.axes, key)) continue;
        if (!quick_.contains(key) && !(parameters ? IsParameter(key, settings) : Takes(key)))
          continue;
        AddMissing({key}, used_);
        Values& values = settings[key] = {};
        for (const Values& choice : choices)
          values.insert(values.end(), choice.begin(), choice.end());
      }
    }
  }

  // A parameter of the system may go by its bare name.
  void NameParameters(Settings& settings) const {
    for (const auto& [key, values] : Settings(settings)) {
      if (Takes(key)) continue;
      if (!IsParameter(key, settings)) {
        file_.Fail(
            *places_.at(key),
            fmt::format("\"{}\" is neither a setting of a {} job nor a parameter of its "
                        "system.{}",
                        key, experiment_.kind->name, Suggestion(key, experiment_.kind->settings)));
      }
      settings.erase(key);
      settings["parameters." + key] = values;
    }
  }

  // Makes paths absolute, for workers elsewhere. Returns false if the user has no such logs.
  bool ResolvePaths(Settings& settings) {
    for (auto& [key, paths] : settings) {
      if (!Contains(experiment_.kind->files, key) || paths == Values{"none"}) continue;
      for (std::string& path : paths) {
        if (path.starts_with(kLogsMark)) {
          if (options_.logs.empty())
            return Skip("It needs real logs: give their folder as --logs.");
          path.replace(0, kLogsMark.size(), options_.logs);
          const bool glob = path.find_first_of("*?[") != std::string::npos;
          if (!glob && !std::filesystem::exists(path)) return Skip("There is no " + path + ".");
        }
        if (!path.empty()) path = std::filesystem::absolute(path).lexically_normal().string();
      }
    }
    return true;
  }

  bool Skip(const std::string& reason) {
    AddMissing({"Skipped. " + reason}, experiment_.notes);
    return false;
  }

  const TomlFile& file_;
  const StudyOptions& options_;
  Experiment& experiment_;
  Values& used_;
  Overrides overrides_;
  Overrides quick_;                                  // Those of them that come from [quick].
  std::map<std::string, const toml::node*> places_;  // Where each setting was last given.
};

}  // namespace

void ReadGrid(const TomlFile& file, const StudyOptions& options, Experiment& experiment,
              Values& used) {
  GridReader(file, options, experiment, used).Run();
}

}  // namespace farstep::internal
