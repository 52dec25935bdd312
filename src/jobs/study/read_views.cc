// From [[plot]] and [[table]] to views.
#include "jobs/study/toml_file.h"
#include "report/text.h"

namespace farstep::internal {
namespace {

class ViewReader {
 public:
  ViewReader(const TomlFile& file, const Experiment& experiment, const toml::node& node)
      : file_(file), node_(node), axes_(experiment.axes), metrics_(experiment.kind->metrics) {
    AddMissing({"metric", "channel", "at"}, axes_);
    AddMissing(experiment.axes, metrics_);
  }

  View Read(bool table) {
    static_cast<void>(file_.EntriesOf(node_));
    View view;
    view.table = table;
    Key("title", view.title);
    Key("about", view.about);
    Names("metric", view.metric, metrics_);
    Key("at", view.at);
    Key("first_seed", view.first_seed);
    for (const auto& [axis, values] : ByAxis("where")) view.where[axis] = values;
    for (auto [key, labels] : {std::pair("best", &view.best),
                               {"gain_over", &view.gain_over},
                               {"ratio_to", &view.ratio_to}}) {
      for (const auto& [axis, values] : ByAxis(key)) {
        (*labels)[axis] = fmt::format("{}", fmt::join(values, ","));
      }
    }
    table ? ReadTable(view) : ReadPlot(view);
    file_.RequireKnownKeys(node_, keys_);
    Check(view);
    return view;
  }

 private:
  template <class T>
  void Key(const std::string& key, T& field) {
    keys_.push_back(key);
    file_.Read(node_, key, field);
  }

  void Require(const toml::node& place, const std::string& name, const Values& known) const {
    if (Contains(known, name)) return;
    file_.Fail(place,
               fmt::format("There is no \"{}\". Give one of {}.", name, fmt::join(known, ", ")));
  }

  template <class T>
  void Names(const std::string& key, T& field, const Values& known) {
    Key(key, field);
    if (const toml::node* node = node_.as_table()->get(key)) {
      for (const std::string& name : file_.ValuesOf(*node)) Require(*node, name, known);
    }
  }

  TomlFile::Entries Entries(const std::string& key) {
    keys_.push_back(key);
    const toml::node* table = node_.as_table()->get(key);
    return table == nullptr ? TomlFile::Entries() : file_.EntriesOf(*table);
  }

  Settings ByAxis(const std::string& key) {
    Settings values;
    for (const auto& [axis, node] : Entries(key)) {
      Require(*node, axis, axes_);
      values[axis] = file_.ValuesOf(*node);
    }
    return values;
  }

  // With any sign, and nan for none.
  [[nodiscard]] std::vector<double> Numbers(const toml::node& node) const {
    std::vector<double> numbers;
    const auto add = [&](const toml::node& item) {
      if (!item.is_number()) file_.Fail(item, "Give numbers.");
      numbers.push_back(item.value_or(0.0));
    };
    if (!node.is_array()) add(node);
    if (const toml::array* array = node.as_array())
      std::for_each(array->begin(), array->end(), add);
    return numbers;
  }

  void ReadPlot(View& view) {
    Names("panels", view.panels, axes_);
    Names("x", view.x, axes_);
    Names("bands", view.bands, metrics_);
    Key("x_channel", view.x_channel);
    Key("x_title", view.x_title);
    Key("y_title", view.y_title);
    Key("bars", view.bars);
    Key("log_x", view.log_x);
    Key("log_y", view.log_y);
    keys_.emplace_back("y_range");
    if (const toml::node* range = node_.as_table()->get("y_range")) {
      view.y_range = Numbers(*range);
      if (view.y_range.size() != 2) file_.Fail(*range, "Give y_range as [lowest, highest].");
    }
  }

  void ReadTable(View& view) {
    Names("columns", view.columns, axes_);
    Names("rank_against", view.rank_against, metrics_);
    Key("digits", view.digits);
    Key("spread", view.spread);
    for (const auto& [row, node] : Entries("published")) view.published[row] = Numbers(*node);
  }

  void Check(const View& view) const {
    const auto forbid = [&](bool wrong, const char* message) {
      if (wrong) file_.Fail(node_, message);
    };
    forbid(view.metric.empty(), "Give the metric to show.");
    forbid(view.best.size() > 1, "best takes one axis.");
    forbid(!view.gain_over.empty() && !view.ratio_to.empty(),
           "Give gain_over or ratio_to, not both.");
    forbid(view.digits < 1 || view.digits > 17, "Give digits from 1 to 17.");
    forbid(view.bars && view.x.empty(), "bars needs an axis as x.");
    for (const auto& [axis, metric] : view.best) Require(node_, metric, metrics_);
    for (const std::string& at : view.at) {
      double number = 0;
      forbid(at != "last" && at != "mean" && !ReadNumber(at, number),
             "Give at as numbers, \"last\" or \"mean\".");
    }
  }

  const TomlFile& file_;
  const toml::node& node_;
  Values axes_;
  Values metrics_;
  Values keys_;
};

}  // namespace

void ReadViews(const TomlFile& file, Experiment& experiment) {
  for (const std::string key : {"plot", "table"}) {
    const toml::node* views = file.root().get(key);
    if (views == nullptr) continue;
    if (!views->is_array()) file.Fail(*views, fmt::format("Write [[{}]], with two brackets.", key));
    for (const toml::node& node : *views->as_array()) {
      experiment.views.push_back(ViewReader(file, experiment, node).Read(key == "table"));
    }
  }

  const Values& known = experiment.kind->metrics;
  file.Read(file.root(), "metrics", experiment.metrics);
  for (const std::string& name : experiment.metrics) {
    if (Contains(known, name)) continue;
    file.Fail(
        *file.root().get("metrics"),
        fmt::format("There is no metric \"{}\". Give some of {}.", name, fmt::join(known, ", ")));
  }
  for (const View& view : experiment.views) {
    AddMissing(view.metric, experiment.metrics);
    AddMissing(view.bands, experiment.metrics);
    AddMissing({view.rank_against}, experiment.metrics);
    for (const auto& [axis, metric] : view.best) AddMissing({metric}, experiment.metrics);
  }
  if (experiment.metrics.empty()) experiment.metrics = known;
}

}  // namespace farstep::internal
