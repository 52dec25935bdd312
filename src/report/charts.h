// A page of text, tables and charts. All text is shown as it is, never read as HTML.
#ifndef FARSTEP_REPORT_CHARTS_H_
#define FARSTEP_REPORT_CHARTS_H_

#include <string>
#include <vector>

#include "report/text.h"

namespace farstep::internal {

// A shaded area around a line, or error bars on points and bars.
struct ChartBand {
  std::vector<double> low;
  std::vector<double> high;
};

// A value that is not finite leaves a gap. Within a section, a name keeps its colour.
struct Series {
  enum class Style { kLine, kDashed, kLineAndPoints, kPoints, kBars };

  std::string name;  // Empty to stay out of the legend.
  std::vector<double> x;
  std::vector<double> y;
  Style style = Style::kLine;
  std::vector<ChartBand> bands;     // Each is paler than the one before.
  std::vector<std::string> labels;  // In place of `x`, for an axis of categories.
};

struct ChartAxis {
  std::string title;
  bool log = false;
  std::vector<double> range;  // The two ends, or empty to fit the data.
};

struct Chart {
  std::string title;
  std::string hint;
  ChartAxis x;
  ChartAxis y;
  std::vector<Series> series;
};

struct ChartTable {
  std::string caption;
  TextTable cells;
};

// Shown in the order of the members. Any may be empty.
struct ChartSection {
  std::string title;
  std::vector<std::string> paragraphs;
  std::vector<std::string> warnings;
  std::vector<Chart> charts;
  std::vector<ChartTable> tables;
  std::string code;  // Such as the command that repeats the run.
};

// A headline figure.
struct ChartTile {
  std::string value;
  std::string label;
};

struct ChartPage {
  std::string title;
  std::string lead;
  std::vector<ChartTile> tiles;
  std::vector<ChartSection> sections;
};

// A whole page, which needs no network. Lines of many thousand points are thinned.
std::string ChartPageHtml(const ChartPage& page);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_CHARTS_H_
