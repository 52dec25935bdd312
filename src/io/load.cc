#include "farstep/load.h"

#include <cmath>
#include <stdexcept>

#include "io/arrays.h"
#include "io/assemble.h"
#include "io/paths.h"
#include "io/selection.h"

namespace farstep {
namespace {

using internal::Refuse;

// Without a model's schema, the options select the columns.
Dataset LoadSources(const internal::Sources& sources, const Schema* model,
                    const LoadOptions& options, std::optional<std::size_t> known_rows) {
  if (sources.empty()) Refuse<std::invalid_argument>("No logs were given. Give at least one.");
  if (options.step && !(std::isnormal(*options.step) && *options.step > 0)) {
    Refuse<std::invalid_argument>("--step is {}. Give the seconds between rows, above 0.",
                                  *options.step);
  }
  if (model != nullptr && model->state.empty()) {
    Refuse<std::invalid_argument>("The schema has no state columns. Give a model's schema.");
  }
  internal::Notes notes;
  const Schema schema =
      model != nullptr ? *model : internal::SelectColumns(sources, options, notes);
  return internal::Assemble(sources,
                            {.schema = &schema,
                             .options = &options,
                             .known_rows = known_rows,
                             .matching = model != nullptr},
                            notes);
}

}  // namespace

Dataset Load(const std::vector<std::string>& paths, const LoadOptions& options) {
  return LoadSources(internal::OpenPaths(paths, options.reader), nullptr, options, {});
}

Dataset LoadMatching(const std::vector<std::string>& paths, const Schema& schema,
                     const LoadOptions& options, std::optional<std::size_t> known_rows) {
  return LoadSources(internal::OpenPaths(paths, options.reader), &schema, options, known_rows);
}

Dataset LoadColumns(const std::vector<NamedColumns>& tables, const LoadOptions& options) {
  return LoadSources(internal::SourcesInMemory(tables), nullptr, options, {});
}

Dataset LoadColumnsMatching(const std::vector<NamedColumns>& tables, const Schema& schema,
                            const LoadOptions& options, std::optional<std::size_t> known_rows) {
  return LoadSources(internal::SourcesInMemory(tables), &schema, options, known_rows);
}

}  // namespace farstep
