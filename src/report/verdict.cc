#include "report/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "farstep/report.h"

namespace farstep::internal {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
// An error above this share of another's is no better than it.
constexpr double kClearGain = 0.95;
constexpr std::size_t kMostVerdictRows = 12;
constexpr std::size_t kMostAlarms = 3;
constexpr std::size_t kMostDefaultTolerances = 3;

// NaN where there is nothing to compare, as for a constant channel.
double ErrorRatio(const ChannelScore& channel, const Scores* baseline) {
  const ChannelScore* other = baseline ? FindChannel(*baseline, channel.name) : nullptr;
  const bool comparable = other && other->mean_rmse > 0 && std::isfinite(other->mean_rmse);
  return comparable && !std::isnan(channel.mean_r2) ? channel.mean_rmse / other->mean_rmse : kNan;
}

std::vector<const ChannelScore*> WorstChannels(const Scores& scores, const Scores* hold_last,
                                               std::size_t most) {
  std::vector<const ChannelScore*> channels;
  channels.reserve(scores.channels.size());
  for (const ChannelScore& channel : scores.channels) channels.push_back(&channel);
  if (channels.size() <= most) return channels;
  std::ranges::stable_sort(channels, std::greater(), [&](const ChannelScore* channel) {
    return std::fmax(ErrorRatio(*channel, hold_last), 0.0);
  });
  channels.resize(most);
  return channels;
}

std::string DescribeModel(const FitResult& result) {
  if (result.candidates.size() < 2) return result.model.description();
  return fmt::format("{}; chosen from {} candidates", result.model.description(),
                     result.candidates.size());
}

void AddCaveats(const FitResult& result, std::vector<Remark>& findings) {
  if (result.stop_reason != StopReason::kFinished) {
    findings.push_back(
        {fmt::format("The fit {} after {}, so this is the best model found by then.",
                     result.stop_reason == StopReason::kTimeLimit ? "reached its time limit"
                                                                  : "was interrupted",
                     Duration(result.seconds)),
         true});
  }
  if (result.scored_on == "test") return;
  findings.push_back(
      {fmt::format("These scores are on {} data, {}. Check them on new logs with farstep evaluate.",
                   result.scored_on,
                   result.scored_on == "calibration"
                       ? "which set the bands, and not on separate test data"
                       : "which the fit has seen, so they are likely to be optimistic"),
       true});
}

void AddAlarms(const Inspection& inspection, std::vector<Remark>& remarks) {
  const auto alarms =
      static_cast<std::size_t>(std::ranges::count(inspection.findings, true, &Finding::alarm));
  for (std::size_t k = 0; k < std::min(alarms, kMostAlarms); ++k) {
    remarks.push_back({fmt::format("Alarm: {}.", inspection.findings[k].title), true});
  }
  if (alarms == 0) return;
  remarks.back().text +=
      alarms > kMostAlarms
          ? fmt::format(" The report has {} more, and remedies.", alarms - kMostAlarms)
          : " The report has evidence and remedies.";
}

void AddBetterBaselines(const FitResult& result, std::vector<Remark>& findings) {
  for (std::size_t i = 1; i < result.baselines.size(); ++i) {
    const Scores& baseline = result.baselines[i];
    if (baseline.mean_r2 > result.baselines.front().mean_r2 &&
        1 - baseline.mean_r2 < 0.8 * (1 - result.scores.mean_r2) && result.scores.mean_r2 < 0.999) {
      findings.push_back(
          {fmt::format("The {} baseline did better on this data: its mean R2 is {}, "
                       "against {}.",
                       baseline.name, Figure(baseline.mean_r2), Figure(result.scores.mean_r2)),
           true});
    }
  }
}

Remark DescribeTrust(const ChannelTrust& channel, const Trust& trust, std::optional<double> step) {
  const std::string tolerance =
      channel.tolerance_given ? fmt::format("{}", channel.tolerance) : Figure(channel.tolerance);
  const std::string claim =
      channel.steps == 0 ? fmt::format("does not stay within {} for even one step", tolerance)
                         : fmt::format("stays within {} for {}{}", tolerance,
                                       channel.steps >= trust.checked_steps ? "at least " : "",
                                       Steps(channel.steps, step));
  return {fmt::format("{} {} in 90% of windows, checked on {}.", channel.name, claim,
                      Count(trust.logs, "unseen log")),
          channel.steps == 0};
}

void AddTrust(const Trust& trust, std::optional<double> step, std::vector<Remark>& findings) {
  if (trust.channels.empty()) {
    findings.push_back(
        {"There is too little data to say how far ahead to trust it. Record more logs.", true});
    return;
  }
  std::vector<ChannelTrust> shown = trust.channels;
  const bool given = std::ranges::any_of(shown, &ChannelTrust::tolerance_given);
  if (given) {
    std::erase_if(shown, [](const ChannelTrust& channel) { return !channel.tolerance_given; });
  } else {
    std::ranges::stable_sort(shown, {}, &ChannelTrust::steps);
    shown.resize(std::min(shown.size(), kMostDefaultTolerances));
  }
  for (const ChannelTrust& channel : shown) findings.push_back(DescribeTrust(channel, trust, step));
  std::string overall =
      fmt::format("Trusted horizon: {}{}", trust.steps >= trust.checked_steps ? "at least " : "",
                  Steps(trust.steps, step));
  if (trust.channels.size() > 1) {
    overall += fmt::format(" for {} channels at once", trust.channels.size());
  }
  overall += given ? "." : ", at default tolerances. Set your own with --tolerance.";
  findings.push_back({overall, trust.steps == 0});
}

}  // namespace

const ChannelScore* FindChannel(const Scores& scores, const std::string& name) {
  const auto found = std::ranges::find(scores.channels, name, &ChannelScore::name);
  return found == scores.channels.end() ? nullptr : &*found;
}

ErrorTable TabulateErrors(const std::vector<const Scores*>& columns, const Scores* hold_last,
                          const Schema& schema, bool free_run, const std::string& scored_on,
                          std::size_t most_rows) {
  const Scores& first = *columns.front();
  ErrorTable table{.cells = {{""}}};
  table.caption =
      fmt::format("RMS error {} {}, on {} ({} from {})", free_run ? "over a free run of" : "after",
                  Steps(first.horizon, schema.step), scored_on, Count(first.windows, "window"),
                  Count(first.episodes, "log"));
  if (first.channels.size() > most_rows) {
    table.caption += fmt::format(", for the worst {} of {} channels against hold-last", most_rows,
                                 first.channels.size());
  }
  for (const Scores* scores : columns) table.cells.front().push_back(scores->name);
  for (const ChannelScore* row : WorstChannels(first, hold_last, most_rows)) {
    auto& cells = table.cells.emplace_back(1, row->name);
    for (const Scores* scores : columns) {
      const ChannelScore* channel = FindChannel(*scores, row->name);
      if (!channel || channel->rmse.empty()) {
        cells.push_back(Figure(kNan));
      } else {
        cells.push_back(Figure(free_run ? channel->mean_rmse : channel->rmse.back()));
      }
    }
  }
  auto& r2 = table.cells.emplace_back(1, "mean R2, all steps");
  for (const Scores* scores : columns) {
    if (scores->diverged > 0) {
      r2.push_back(fmt::format("{} of {} diverged", scores->diverged, scores->windows));
    } else {
      r2.push_back(std::abs(scores->mean_r2) < 10 ? fmt::format("{:.4f}", scores->mean_r2)
                                                  : Figure(scores->mean_r2));
    }
  }
  return table;
}

std::vector<Remark> JudgeSkill(const Scores& scores, const Scores& hold_last) {
  if (scores.diverged > 0) {
    return {{fmt::format("Of the forecasts, {} of {} diverged, so there is no mean error. Use a "
                         "shorter horizon, or fit on logs that cover those conditions.",
                         scores.diverged, scores.windows),
             true}};
  }
  std::vector<double> ratios;
  std::vector<std::string> unskilled;
  for (const ChannelScore& channel : scores.channels) {
    const double ratio = ErrorRatio(channel, &hold_last);
    if (std::isnan(ratio)) continue;
    ratios.push_back(ratio);
    if (ratio > kClearGain) unskilled.push_back(channel.name);
  }
  if (unskilled.size() == ratios.size()) {
    return {
        {"The model has no skill over hold-last: repeating the current state is as good.", true}};
  }
  const auto percent = [](double ratio) {
    return ratio < 0.1 ? fmt::format("{:.2g}%", 100 * ratio) : fmt::format("{:.0f}%", 100 * ratio);
  };
  const std::string least = percent(std::ranges::min(ratios));
  const std::string most = percent(std::ranges::max(ratios));
  std::vector<Remark> findings = {
      {least == most
           ? fmt::format("Over all steps, the error is {} of hold-last's.", least)
           : fmt::format("Over all steps, the error is {} to {} of hold-last's, by channel.", least,
                         most)}};
  if (!unskilled.empty()) {
    findings.push_back(
        {fmt::format("It is no better than hold-last for {}.", ShortList(unskilled)), true});
  }
  return findings;
}

VerdictParts Judge(const FitResult& result) {
  const Schema& schema = result.model.schema();
  const Scores* hold_last = result.baselines.empty() ? nullptr : &result.baselines.front();
  std::vector<const Scores*> columns = {&result.scores};
  for (const Scores& baseline : result.baselines) columns.push_back(&baseline);

  VerdictParts verdict{
      .model = DescribeModel(result),
      .errors = TabulateErrors(columns, hold_last, schema, result.model.horizon() == kAllSteps,
                               result.scored_on + " data", kMostVerdictRows)};
  verdict.errors.cells.front().at(1) = "this model";
  if (hold_last) verdict.findings = JudgeSkill(result.scores, *hold_last);
  AddBetterBaselines(result, verdict.findings);
  AddTrust(result.trust, schema.step, verdict.findings);
  AddCaveats(result, verdict.findings);
  AddAlarms(result.inspection, verdict.findings);
  AddMissing(result.notes, verdict.notes);
  AddMissing(result.scores.notes, verdict.notes);
  return verdict;
}

}  // namespace farstep::internal

namespace farstep {

std::string Verdict(const FitResult& result) {
  const internal::VerdictParts verdict = internal::Judge(result);
  std::string text = "Model: " + verdict.model + ".\n" + verdict.errors.Text();
  for (const internal::Remark& finding : verdict.findings) text += finding.text + '\n';
  return internal::Printable(text + internal::NoteLines(verdict.notes));
}

}  // namespace farstep
