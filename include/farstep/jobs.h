// The steps of the commands that Python and C++ programs share.
#ifndef FARSTEP_JOBS_H_
#define FARSTEP_JOBS_H_

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "farstep/data.h"
#include "farstep/evaluate.h"
#include "farstep/export.h"
#include "farstep/fit.h"
#include "farstep/load.h"
#include "farstep/model.h"
#include "farstep/report.h"

namespace farstep {

// Puts what the loader said of the training and test logs first among the result's notes.
void AddLoaderNotes(const Dataset& data, const FitOptions& options, FitResult& result);

// Throws std::runtime_error if SaveFit could not write to `folder`. Leaves nothing behind.
void CheckFitFolder(const std::filesystem::path& folder);

// Writes into `folder`, creating it if need be, and returns the paths. No file is replaced until
// all are on disk.
std::vector<std::string> SaveFiles(const std::vector<NamedFile>& files,
                                   const std::filesystem::path& folder);

// Writes model.farstep, report.html and summary.json in that way.
void SaveFit(const FitResult& result, const std::filesystem::path& folder,
             const std::string& command = {});

using NamedModel = std::pair<std::string, Model>;

// The columns that the models need between them. Throws std::invalid_argument unless they predict
// the same states.
[[nodiscard]] Schema CommonSchema(const std::vector<NamedModel>& models);

// Scores the models and hold-last on the same windows. The defaults are the first model's horizon
// and the longest of their histories.
[[nodiscard]] Comparison Compare(const std::vector<NamedModel>& models, const Dataset& data,
                                 EvaluateOptions options = {});

}  // namespace farstep

#endif  // FARSTEP_JOBS_H_
