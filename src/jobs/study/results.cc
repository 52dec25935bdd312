#include "jobs/study/results.h"

#include <cmath>
#include <filesystem>
#include <iterator>

#include "farstep/cli.h"
#include "farstep/jobs.h"
#include "jobs/study/traces.h"
#include "report/csv.h"

namespace farstep {
namespace internal {
namespace {

// <axes>,metric,channel,at,value. Numbers read back exactly, and NaN is blank.
std::string TidyCsv(const Experiment& experiment) {
  std::string csv;
  for (const std::string& axis : experiment.axes) csv += CsvText(axis) + ',';
  csv += "metric,channel,at,value\n";
  for (const Cell& cell : experiment.cells) {
    if (cell.metrics == nullptr) continue;
    std::string labels;
    for (const std::string& axis : experiment.axes) {
      labels += (cell.labels.contains(axis) ? CsvText(cell.labels.at(axis)) : "") + ',';
    }
    for (const Metric& metric : *cell.metrics) {
      if (!Contains(experiment.metrics, metric.name)) continue;
      const std::string start = labels + metric.name + ',' + CsvText(metric.channel) + ',';
      for (std::size_t i = 0; i < metric.y.size(); ++i) {
        csv += start;
        if (!metric.x.empty()) fmt::format_to(std::back_inserter(csv), "{}", metric.x[i]);
        csv += ',';
        if (!std::isnan(metric.y[i])) fmt::format_to(std::back_inserter(csv), "{}", metric.y[i]);
        csv += '\n';
      }
    }
  }
  return csv;
}

// What every cell has in common.
std::string SharedSettings(const Experiment& experiment) {
  if (experiment.cells.empty()) return {};
  Settings shared = experiment.cells.front().settings;
  for (const Cell& cell : experiment.cells) {
    std::erase_if(shared, [&](const auto& setting) { return !Contains(cell.settings, setting); });
  }
  return SettingsText(shared);
}

// The experiment's text and tables, and then a section for each plot.
void AddSections(const Experiment& experiment, ChartPage& page, StudyPart& part) {
  ChartSection head;
  head.title = experiment.title;
  if (!experiment.about.empty()) head.paragraphs = {experiment.about};
  head.warnings = experiment.notes;
  const auto missing = std::ranges::count(experiment.cells, nullptr, &Cell::metrics);
  if (missing > 0) {
    head.warnings.push_back(
        fmt::format("{} of {} are not done, so some seeds or values are missing.", missing,
                    Count(experiment.cells.size(), "job")));
  }
  head.code = SharedSettings(experiment);
  std::vector<ChartSection> plots;
  for (const View& view : experiment.views) {
    if (view.table) {
      ChartTable table = MakeTable(experiment, view);
      if (table.cells.empty()) continue;
      part.tables.push_back({table.caption, table.cells});
      if (!view.about.empty()) table.caption += ". " + view.about;
      head.tables.push_back(std::move(table));
    } else if (std::vector<Chart> charts = MakeCharts(experiment, view); !charts.empty()) {
      ChartSection& section = plots.emplace_back();
      section.title = view.title;
      if (!view.about.empty()) section.paragraphs = {view.about};
      section.charts = std::move(charts);
    }
  }
  page.sections.push_back(std::move(head));
  std::ranges::move(plots, std::back_inserter(page.sections));
}

std::string Lead(const StudyPlan& plan, const StudyOptions& options) {
  std::string lead = plan.about + (plan.about.empty() ? "" : " ");
  lead +=
      "Figures are medians over the seeds. Brackets, error bars and shading give the lowest and "
      "highest seed, unless a plot says otherwise.";
  if (options.tiny) return lead + " This is the tiny size, whose numbers mean nothing.";
  return options.quick ? lead + " This is the quick size." : lead;
}

}  // namespace

void WriteResults(const StudyPlan& plan, const StudyOptions& options, StudyResult& result) {
  ChartPage page;
  page.title = plan.title;
  page.lead = Lead(plan, options);
  page.tiles = {{fmt::format("{} of {}", result.reused + result.ran, result.jobs), "jobs done"},
                {std::to_string(result.failures.size()), "jobs failed"},
                {std::string(Version()), "version of farstep"}};
  if (!result.failures.empty()) {
    page.sections.emplace_back().title = "Failed jobs";
    page.sections.back().warnings = result.failures;
  }
  const std::filesystem::path out = options.out;
  for (const Experiment& experiment : plan.experiments) {
    StudyPart& part = result.parts.emplace_back();
    part.name = experiment.name;
    part.title = experiment.title;
    part.csv =
        SaveFiles({{experiment.name + ".csv", TidyCsv(experiment)}}, out / "results").front();
    AddSections(experiment, page, part);
  }
  result.report = SaveFiles({{"report.html", ChartPageHtml(page)}}, out).front();
}

}  // namespace internal

std::string StudyText(const StudyResult& result) {
  using internal::Count;
  constexpr std::size_t kMostFailures = 5;
  std::string text;
  for (const StudyPart& part : result.parts) {
    for (const ResultTable& table : part.tables) {
      text += fmt::format("{}: {}\n{}\n", part.name, table.title, internal::Align(table.cells));
    }
  }
  text += internal::NoteLines(result.notes);
  for (std::size_t k = 0; k < std::min(result.failures.size(), kMostFailures); ++k) {
    text += "Failed: " + result.failures[k] + '\n';
  }
  text += fmt::format("{} of {} done: {} run now and {} found.", result.reused + result.ran,
                      Count(result.jobs, "job"), result.ran, result.reused);
  if (!result.failures.empty()) text += fmt::format(" {} failed.", result.failures.size());
  if (result.interrupted) text += " Run it again to resume.";
  text += result.report.empty()
              ? " The shard that finishes last writes the report, as does --report-only.\n"
              : fmt::format(" The report is {}.\n", result.report);
  return internal::Printable(text);
}

}  // namespace farstep
