#include "diagnose/actions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/checks.h"
#include "data/statistics.h"
#include "diagnose/terms.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kRowsForTerm = 20;
constexpr std::size_t kMostProducts = 60;
// Shares of an action's standard deviation. Between the two, a rest that is white is taken for the
// sensor noise that lies between the logged state and the one that the controller saw.
constexpr double kNoFreedom = 0.02;
constexpr double kLittleFreedom = 0.1;
constexpr double kWhiteCorrelation = 0.3;

struct Freedom {
  double share = 1;
  bool determined = false;
};

Freedom MeasureFreedom(const Dense& explanations, std::span<const double> action) {
  Dense target(action.size(), 0);
  target.Append(action);
  const Dense rest = Unexplained(explanations, target);
  const std::span<const double> values = rest.Column(0);
  const double variance = MeanProduct(values, values);
  const double lagged = MeanProduct(values.subspan(1), values.first(values.size() - 1));
  const double share = std::sqrt(variance);
  return {share,
          share < kNoFreedom || (share < kLittleFreedom && lagged < kWhiteCorrelation * variance)};
}

// Actions that are tied down in the same way.
struct Tied {
  void Add(const std::string& name, Freedom freedom) {
    names.push_back(name);
    share = std::max(share, freedom.share);
  }
  std::vector<std::string> names;
  double share = 0;
};

void Report(const Tied& collinear, const Tied& fed_back, const Tied& weak, Findings& findings) {
  const auto evidence = [](const Tied& tied, const char* cause) {
    return fmt::format("What {} unexplained is at most {} of the action's standard deviation.",
                       cause, Percent(tied.share));
  };
  const char* dither = "Add a random dither to the controller's output while logging.";
  if (!collinear.names.empty()) {
    findings.push_back(
        {.cause = Cause::kCollinearActions,
         .alarm = true,
         .title = fmt::format("Other actions determine {}, so their effects cannot be told apart",
                              ListNames(collinear.names)),
         .evidence = evidence(collinear, "a linear mix of the actions before it leaves"),
         .remedy =
             "Vary the actions independently while logging, or leave out one that only repeats the "
             "others. Until then, plan only with actions that keep the same relation.",
         .subjects = collinear.names});
  }
  if (!fed_back.names.empty()) {
    findings.push_back(
        {.cause = Cause::kFeedbackAction,
         .alarm = true,
         .title = fmt::format(
             "The state determines {}, so the action's effect cannot be told from these logs",
             ListNames(fed_back.names)),
         .evidence = evidence(fed_back, "the state and the actions before it leave") +
                     " A model can forecast this closed loop, whose poles are the ones measured, "
                     "but is unfit for control.",
         .remedy = dither,
         .subjects = fed_back.names});
  }
  if (!weak.names.empty()) {
    findings.push_back(
        {.cause = Cause::kFeedbackAction,
         .title = fmt::format("Little of {} is independent of the state and the other actions",
                              ListNames(weak.names)),
         .evidence = evidence(weak, "they leave") +
                     " That is usual for a position target, but a model "
                     "sees only small departures from the logged policy.",
         .remedy = dither,
         .subjects = weak.names});
  }
}

}  // namespace

void CheckConstantActions(const Schema& schema, const Segments& logs, Findings& findings) {
  std::vector<Moments> moments(schema.action.size());
  for (const Segment& log : logs) {
    const double* value = log.actions(0);
    for (std::size_t row = 0; row + 1 < log.rows; ++row) {
      for (Moments& column : moments) column.Add(*value++);
    }
  }
  std::vector<std::string> names;
  double value = 0;
  for (std::size_t c = 0; c < moments.size(); ++c) {
    if (moments[c].deviation() > 0 || LongestRows(logs) < 2) continue;
    if (names.empty()) value = moments[c].mean();
    names.push_back(schema.action[c]);
  }
  if (names.empty()) return;
  findings.push_back(
      {.cause = Cause::kConstantAction,
       .alarm = true,
       .title = fmt::format("Nothing can be learned about the effect of {}", ListNames(names)),
       .evidence = fmt::format("\"{}\" is {:.6g} on every row{}.", names.front(), value,
                               names.size() > 1 ? ", and the others are constant too" : ""),
       .remedy = "Vary it while logging, or leave it out of --action. The model is unfit for "
                 "controlling it.",
       .subjects = names});
}

std::vector<ActionEffect> CheckFreedom(const Sample& sample, Gauge& gauge, Findings& findings) {
  const Schema& schema = sample.schema();
  std::vector<ActionEffect> effects;
  effects.reserve(schema.action.size());
  for (const std::string& name : schema.action) effects.push_back({name});
  // Neighbouring rows stay together, to tell whether a rest is white.
  const std::vector<Window> windows = sample.Windows(0, 1, sample.rows());
  const Dense all_states = gauge.StateInputs(StatesAt(schema, windows, 0));
  const Dense actions = gauge.ActionInputs(ActionsAt(schema, windows, 0));
  const Dense state_terms =
      Terms(all_states.columns())
          .WithProducts(std::min(kMostProducts, windows.size() / kRowsForTerm))
          .Evaluate(all_states, {});
  // What is left after the state's terms, and then after the actions', is what both leave.
  const Dense past_state = Unexplained(state_terms, actions);
  Dense both = Ones(windows.size());
  Dense others = both;
  Tied collinear;
  Tied fed_back;
  Tied weak;
  const std::vector<std::size_t> columns = gauge.actions();
  for (std::size_t k = 0; k < columns.size(); ++k) {
    ActionEffect& effect = effects[columns[k]];
    const Freedom from_others = MeasureFreedom(others, actions.Column(k));
    const Freedom from_both = MeasureFreedom(both, past_state.Column(k));
    effect.free_share = from_both.share;
    if (from_others.determined || from_both.determined) {
      if (from_others.determined) {
        collinear.Add(effect.name, from_others);
      } else {
        fed_back.Add(effect.name, from_both);
      }
      gauge.DropAction(columns[k]);
      continue;
    }
    if (from_both.share < kLittleFreedom) weak.Add(effect.name, from_both);
    others.Append(actions.Column(k));
    both.Append(past_state.Column(k));
  }
  Report(collinear, fed_back, weak, findings);
  return effects;
}

}  // namespace farstep::internal
