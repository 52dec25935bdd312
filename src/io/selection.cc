#include "io/selection.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "io/clock.h"
#include "io/names.h"
#include "io/obvious.h"

namespace farstep::internal {
namespace {

using Names = std::vector<std::string>;

// The "TOPIC:" that `name` starts with, if it names this source.
std::string TopicPrefix(const Header& header, const std::string& name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string::npos || colon == 0) return {};
  std::filesystem::path file(header.file);
  if (file.extension() == ".gz") file = file.stem();
  const std::string topic = name.substr(0, colon);
  return file.stem().string().ends_with(topic) || header.file.ends_with(topic) ? topic + ':' : "";
}

// The first source that every selector matches or, for a log in several files, all sources as one.
Header Catalogue(const Sources& sources, const Names& selectors) {
  for (const auto& source : sources) {
    const auto matches = [&](const std::string& selector) {
      return !MatchSelector(source->header().columns, selector).names.empty();
    };
    if (std::ranges::all_of(selectors, matches)) return source->header();
  }
  Header all{.file = sources[0]->header().file, .unreadable = sources[0]->header().unreadable};
  std::set<std::string> seen;
  for (const auto& source : sources) {
    std::set<std::string> prefixes = {""};
    for (const std::string& selector : selectors)
      prefixes.insert(TopicPrefix(source->header(), selector));
    for (const std::string& prefix : prefixes) {
      for (const std::string& column : source->header().columns) {
        if (seen.insert(prefix + column).second) all.columns.push_back(prefix + column);
      }
    }
  }
  return all;
}

// A file of topics has too many columns to list, so this lists those of the topic that `selector`
// starts most like.
[[noreturn]] void RefuseAmongTopics(const Sources& sources, const std::string& selector) {
  const std::string& file = sources[0]->header().topic_of;
  Names topics;
  Names nearest;
  std::ptrdiff_t longest = -1;
  for (const auto& source : sources) {
    const Header& header = source->header();
    if (header.topic_of != file) break;
    topics.push_back(header.file.substr(file.size() + 1));
    // A bag's columns already start with their topic.
    const bool qualified = header.columns.back().starts_with('/');
    Names columns;
    for (const std::string& column : header.columns) {
      columns.push_back(qualified ? column : topics.back() + ':' + column);
    }
    const auto shared = std::ranges::mismatch(selector, columns.back()).in1 - selector.begin();
    if (shared > std::exchange(longest, std::max(longest, shared))) nearest = columns;
  }
  Refuse("\"{}\" {}. Its topics are: {}. Give --state and --action columns such as these: {}.",
         file,
         selector.empty() ? "does not say which columns are the state and the action"
                          : "has no column that matches " + Quoted(selector),
         Listed(topics, 200), Listed(nearest));
}

class Claims {
 public:
  // Whether the column is new to the role.
  bool Add(const std::string& column, std::string_view role) {
    const auto [holder, added] = roles_.emplace(column, role);
    if (holder->second != role) {
      Refuse<std::invalid_argument>(
          "Column {} is selected by both --{} and --{}. Give it one role.", Quoted(column),
          holder->second, role);
    }
    return added;
  }

 private:
  std::map<std::string, std::string_view> roles_;
};

struct Role {
  std::string_view flag;
  const Names* selectors;
  Names* columns;
};

void SelectRoles(const Header& catalogue, const LoadOptions& options, Schema& schema) {
  const std::array<Role, 4> roles = {{{"state", &options.state, &schema.state},
                                      {"action", &options.action, &schema.action},
                                      {"disturbance", &options.disturbance, &schema.disturbance},
                                      {"output", &options.output, &schema.output}}};
  Names named;
  for (const Role& role : roles) {
    for (const std::string& selector : *role.selectors) {
      const Match match = MatchSelector(catalogue.columns, selector);
      if (match.names.empty()) RefuseMissing(catalogue, selector);
      if (!match.by_glob) std::ranges::copy(match.names, std::back_inserter(named));
    }
  }
  const std::string time = SplitTimeOption(options.time).column;
  schema.time = time.empty() ? ObviousTime(catalogue.columns, named) : time;
  schema.episode =
      options.episode.empty() ? ObviousEpisode(catalogue.columns, named) : options.episode;
  Claims claims;
  for (const auto& [column, flag] :
       {std::pair(&schema.time, "time"), std::pair(&schema.episode, "episode")}) {
    if (*column == "none") column->clear();
    if (column->empty()) continue;
    claims.Add(*column, flag);
    named.push_back(*column);
  }
  // A name may be given in another letter case than the file's.
  std::set<std::string> reserved;
  for (const std::string& name : named) {
    for (const std::size_t column : FindName(catalogue.columns, name))
      reserved.insert(catalogue.columns[column]);
  }
  for (const Role& role : roles) {
    for (const std::string& selector : *role.selectors) {
      const Match match = MatchSelector(catalogue.columns, selector);
      const auto is_free = [&](const std::string& column) {
        return !match.by_glob || !reserved.contains(column);
      };
      if (std::ranges::none_of(match.names, is_free)) {
        Refuse<std::invalid_argument>(
            "--{} {} matches only columns that are already named: {}. Remove or change it.",
            role.flag, Quoted(selector), Listed(match.names));
      }
      for (const std::string& column : match.names) {
        if (is_free(column) && claims.Add(column, role.flag)) role.columns->push_back(column);
      }
    }
  }
  std::ranges::copy(schema.disturbance, std::back_inserter(schema.action));
}

Names StateColumns(const Schema& schema, const std::string& selector, std::string_view flag,
                   Claims& claims) {
  Names columns = MatchSelector(schema.state, selector).names;
  if (columns.empty()) {
    Refuse<std::invalid_argument>(
        "--{} names {}, which is not a state column. Add it to --state, or choose from: {}.", flag,
        Quoted(selector), Listed(schema.state));
  }
  for (std::string& column : columns) {
    column = schema.state[FindName(schema.state, column)[0]];
    if (!claims.Add(column, flag)) {
      Refuse<std::invalid_argument>("--{} names {} twice. Name it once.", flag, Quoted(column));
    }
  }
  return columns;
}

void SelectRotations(const LoadOptions& options, Schema& schema) {
  Claims claims;
  for (std::string selector : options.angle) {
    const bool degrees = selector.ends_with(":deg");
    if (degrees || selector.ends_with(":rad")) selector.resize(selector.size() - 4);
    for (const std::string& column : StateColumns(schema, selector, "angle", claims)) {
      schema.angles.push_back({.name = column, .degrees = degrees});
    }
  }
  Names parts;
  for (const std::string& selector : options.quaternion) {
    const Names columns = StateColumns(schema, selector, "quaternion", claims);
    if (columns.size() > 1) {
      Refuse<std::invalid_argument>(
          "--quaternion {} does not say which of {} is w. Name the four columns as W,X,Y,Z.",
          Quoted(selector), Listed(columns));
    }
    parts.push_back(columns[0]);
  }
  if (parts.size() % 4 != 0) {
    Refuse<std::invalid_argument>(
        "--quaternion names {} columns. Give four for each quaternion, as W,X,Y,Z.", parts.size());
  }
  for (std::size_t i = 0; i < parts.size(); i += 4) {
    schema.quaternions.push_back({parts[i], parts[i + 1], parts[i + 2], parts[i + 3]});
  }
}

}  // namespace

Names SignalNames(const Schema& schema) {
  Names names = schema.state;
  names.insert(names.end(), schema.action.begin(), schema.action.end());
  names.insert(names.end(), schema.output.begin(), schema.output.end());
  return names;
}

Schema SelectColumns(const Sources& sources, const LoadOptions& options, Notes& notes) {
  const bool topics = !sources[0]->header().topic_of.empty();
  if (topics && options.state.empty()) RefuseAmongTopics(sources, "");
  const LoadOptions roles =
      options.state.empty() ? WithObviousRoles(sources[0]->header(), options, notes) : options;
  Names selectors =
      SignalNames({.state = roles.state, .action = roles.action, .output = roles.output});
  std::ranges::copy(roles.disturbance, std::back_inserter(selectors));
  const Header catalogue = Catalogue(sources, selectors);
  for (const std::string& selector : selectors) {
    if (topics && MatchSelector(catalogue.columns, selector).names.empty())
      RefuseAmongTopics(sources, selector);
  }
  Schema schema;
  SelectRoles(catalogue, roles, schema);
  SelectRotations(roles, schema);
  return schema;
}

std::optional<std::size_t> FindColumn(const Header& header, const std::string& name) {
  std::vector<std::size_t> found = FindName(header.columns, name);
  if (found.empty()) {
    if (const std::string prefix = TopicPrefix(header, name); !prefix.empty()) {
      found = FindName(header.columns, name.substr(prefix.size()));
    }
  }
  if (found.size() > 1) {
    Refuse("\"{}\": columns {} and {} are both called {}. Rename one.", header.file, found[0] + 1,
           found[1] + 1, Quoted(name));
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

void RefuseMissing(const Header& header, const std::string& name) {
  for (const Unreadable& array : header.unreadable) {
    if (array.name == ArrayOf(name)) Refuse("\"{}\": {}.", header.file, array.Clause());
  }
  Refuse(
      "\"{}\" has no column that matches {}. Its columns are: {}. Correct the name, or leave this "
      "file out.",
      header.file, Quoted(name), Listed(header.columns));
}

}  // namespace farstep::internal
