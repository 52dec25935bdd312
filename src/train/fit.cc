#include "train/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/checks.h"
#include "evaluate/calibration.h"
#include "evaluate/errors.h"
#include "evaluate/scores.h"
#include "train/named.h"
#include "train/refit.h"
#include "train/search.h"
#include "train/structure.h"

namespace farstep::internal {
namespace {

constexpr double kDefaultToleranceInSpreads = 0.5;

// To two digits, so that a default reads like a tolerance that someone chose.
double Rounded(double value) { return std::stod(fmt::format("{:.1e}", value)); }

// A share of each channel's spread, but no more than it usually moves over the horizon.
std::vector<double> DefaultTolerances(const Task& task) {
  const Corpus& corpus = task.corpus;
  std::vector<double> tolerances = corpus.spreads;
  for (double& tolerance : tolerances) tolerance *= kDefaultToleranceInSpreads;
  const std::vector<Moments> changes = Changes(corpus.space, corpus.segments, task.horizon);
  for (std::size_t c = 0; c < changes.size(); ++c) {
    const bool single = corpus.space.BlockOfChannel(c).channels() == 1;
    if (single && changes[c].rms() > 0) tolerances[c] = std::min(tolerances[c], changes[c].rms());
  }
  return ChannelSpreads(corpus.space, tolerances);
}

// The user's tolerances alone, if there are any.
std::vector<ChannelTrust> Tolerances(const Task& task, const std::map<std::string, double>& given) {
  const Ensemble shell = task.Assemble({Dynamics(task.corpus.schema, {})});
  const std::vector<std::string> names = ChannelNames(shell);
  const std::vector<double> defaults = DefaultTolerances(task);
  std::vector<ChannelTrust> channels;
  channels.reserve(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    channels.push_back({names[k], given.empty() ? Rounded(defaults[k]) : 0});
  }
  for (const auto& [name, tolerance] : given) {
    std::size_t k = std::ranges::find(names, name) - names.begin();
    if (k == names.size()) k = FindBlock(task.corpus, name, "tolerance");
    channels[k] = {names[k], tolerance, true};
  }
  return channels;
}

std::vector<std::string> NoteConstants(const Corpus& corpus) {
  std::vector<std::string> constants;
  const auto add = [&](const std::vector<std::string>& names, const std::vector<Moments>& columns) {
    for (std::size_t c = 0; c < names.size(); ++c) {
      if (columns[c].deviation() == 0) constants.push_back(names[c]);
    }
  };
  add(corpus.schema.state, corpus.statistics.columns);
  add(corpus.schema.action, corpus.statistics.actions);
  add(corpus.schema.output, corpus.statistics.outputs);
  if (constants.empty()) return {};
  return {fmt::format("Constant in the training data, so nothing is learned about {}: {}.",
                      constants.size() > 1 ? "them" : "it", ListNames(constants))};
}

DataPart Describe(const char* role, const Segments& segments) {
  DataPart part{role, CountRows(segments)};
  for (const Segment& segment : segments) part.episodes.push_back(segment.Name());
  return part;
}

}  // namespace

FitResult FitParts(const Schema& schema, const Partition& parts, const FitOptions& options,
                   Monitor& monitor) {
  Team team(options.threads);
  const Task task{Corpus(schema, parts.pool), parts.folds, parts.horizon, parts.history,
                  options.causal};
  const std::vector<ChannelTrust> tolerances = Tolerances(task, options.tolerance);

  const auto fit = options.init ? Refit : (options.model ? FitNamed : Search);
  Selection selection = fit(task, options, team, monitor);

  monitor.SetStage("scoring");
  selection.model.bands = CalibrateBands(selection.model, parts.calibration, team);
  FitResult result{.model = ToModel(std::move(selection.model)),
                   .candidates = selection.candidates,
                   .ingredients = selection.ingredients,
                   .notes = parts.notes};
  const Ensemble& model = result.model.ensemble();
  result.trust = MeasureTrust(model, parts.calibration, tolerances, team);
  result.structure = DescribeStructure(model.members.front(), task.corpus);
  for (const std::string& note : NoteConstants(task.corpus)) result.notes.push_back(note);

  // In rising order of independence from the fit. The last is scored.
  Fold fold = parts.folds.front();
  const Segments* scored = &fold.training;
  fold.validation.insert(fold.validation.end(), fold.familiar.begin(), fold.familiar.end());
  for (const auto& [role, segments] : {std::pair("training", &std::as_const(fold.training)),
                                       {"validation", &fold.validation},
                                       {"calibration", &parts.calibration},
                                       {"test", &parts.test}}) {
    if (segments->empty()) continue;
    result.split.push_back(Describe(role, *segments));
    result.scored_on = role;
    scored = segments;
  }
  if (scored == &fold.validation && selection.used_validation_data) result.scored_on = "training";
  const EvaluateOptions same_windows{.history = static_cast<int>(parts.history)};
  result.scores = Score(result.model, *scored, same_windows, team);
  result.baselines.push_back(Score(HoldLast(result.model), *scored, same_windows, team));
  for (Ensemble& rival : selection.rivals) {
    const Model baseline = ToModel(std::move(rival));
    result.baselines.push_back(Score(baseline, *scored, same_windows, team));
  }
  return result;
}

}  // namespace farstep::internal
