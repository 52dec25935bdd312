// From an experiment's results to the numbers that a view shows.
#ifndef FARSTEP_JOBS_STUDY_TRACES_H_
#define FARSTEP_JOBS_STUDY_TRACES_H_

#include <string>
#include <vector>

#include "jobs/study/experiment.h"
#include "report/charts.h"

namespace farstep::internal {

// A curve, or without `x` a single number. Its labels include "metric", and maybe "channel" and
// "at".
struct Trace {
  Labels labels;
  std::vector<double> x;
  std::vector<double> y;
  std::vector<std::vector<double>> bands;  // Of View::bands.
  ChartBand seeds;                         // The lowest and highest. Empty for a single seed.
};
using Traces = std::vector<Trace>;

// One for each seed of what the view selects, in the order of the grid.
Traces SelectTraces(const Experiment& experiment, const View& view);
// Medians over the seeds.
Traces MergeSeeds(const Traces& traces);

// The axes on which traces differ that agree on `taken`.
Values VaryingAxes(const Experiment& experiment, const Traces& traces, const Values& taken);
// Those that agree on `axes`, in the order in which they first occur.
std::vector<Traces> GroupBy(const Traces& traces, const Values& axes);

// NaN if any is, or if there are none.
double Median(std::vector<double> values);
// NaN unless all of the text is a number.
double LabelNumber(const std::string& label);

std::vector<Chart> MakeCharts(const Experiment& experiment, const View& view);
// Without cells if there is nothing to show.
ChartTable MakeTable(const Experiment& experiment, const View& view);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_TRACES_H_
