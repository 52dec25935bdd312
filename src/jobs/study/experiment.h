// A study's TOML file, read and expanded.
#ifndef FARSTEP_JOBS_STUDY_EXPERIMENT_H_
#define FARSTEP_JOBS_STUDY_EXPERIMENT_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "farstep/study.h"
#include "jobs/study/kind.h"

namespace farstep::internal {

// The value of each axis, by name. A cell lacks the axes of the variants that it is not in.
using Labels = std::map<std::string, std::string>;

// One point of the grid.
struct Cell {
  Labels labels;
  Settings settings;
  const Metrics* metrics = nullptr;  // Once its job is done.
};

// A [[plot]] or a [[table]]. docs/studies.md explains the keys.
struct View {
  bool table = false;
  std::string title;
  std::string about;
  Values metric;
  Values at;
  Settings where;
  Labels best;
  Labels gain_over;
  Labels ratio_to;
  bool first_seed = false;

  Values panels;
  std::string x;
  std::string x_channel;
  std::string x_title;
  std::string y_title;
  Values bands;
  bool bars = false;
  bool log_x = false;
  bool log_y = false;
  std::vector<double> y_range;

  Values columns;
  int digits = 3;
  bool spread = true;
  std::map<std::string, std::vector<double>> published;
  std::string rank_against;
};

struct Experiment {
  std::string name;
  std::string title;
  std::string about;
  const JobKind* kind = nullptr;
  Values axes;  // In the order of the file.
  std::vector<Cell> cells;
  Values metrics;  // For the CSV.
  std::vector<View> views;
  Values notes;
};

struct StudyPlan {
  std::string title;
  std::string about;
  std::vector<Experiment> experiments;
};

// Throws std::invalid_argument for a mistake, with its file and line.
StudyPlan ReadStudy(const std::string& study, const StudyOptions& options);

// "D, pole 0.5": the labels on `axes`, with an axis named where its value alone says little.
std::string LabelsText(const Labels& labels, const Values& axes);

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_EXPERIMENT_H_
