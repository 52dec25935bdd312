#include <fmt/core.h>

#include "base/random.h"
#include "jobs/commands.h"
#include "jobs/outputs.h"
#include "report/csv.h"
#include "report/forecast_json.h"
#include "report/text.h"

namespace farstep::internal {
namespace {

std::vector<std::string> Warnings(const Dataset& data, const Samples& samples) {
  std::vector<std::string> outside;
  std::vector<std::string> diverged;
  std::size_t failures = 0;
  for (std::size_t episode = 0; episode < data.episodes.size(); ++episode) {
    const std::string& name = data.episodes[episode].name;
    const std::string column = OutsideColumn(samples.front().at(episode), data.schema);
    if (!column.empty()) outside.push_back(fmt::format("{} (in {})", name, column));
    const std::size_t before = failures;
    for (const auto& sample : samples) failures += Diverged(sample.at(episode)) ? 1 : 0;
    if (failures > before) diverged.push_back(name);
  }
  std::vector<std::string> warnings;
  if (!outside.empty()) {
    warnings.push_back(fmt::format(
        "{} of {} went outside the training data, where forecasts and bands may be wrong: {}.",
        outside.size(), Count(data.episodes.size(), "episode"), ShortList(outside)));
  }
  if (failures > 0) {
    warnings.push_back(fmt::format("Of the forecasts, {} of {} diverged. Episodes: {}.", failures,
                                   data.episodes.size() * samples.size(), ShortList(diverged)));
  }
  return warnings;
}

}  // namespace

Status RunPredict(const Invocation& call, Console& console) {
  const Options options = ParseOptions(Command::kPredict, call);
  PredictOptions predict = options.ForPredict();
  const Model model = Model::Load(call.models.front());
  if (!options.out.empty()) CheckOutputFile(options.out, call);
  const std::size_t start = options.start.value_or(model.history());
  const Dataset data = LoadMatching(options.data, model.schema(), options.load, start + 1);
  std::vector<std::string> notes = data.notes;
  console.Show(Printable(NoteLines(notes)));

  Samples samples;
  Random seeds(predict.seed);
  for (int sample = 0; sample < options.samples.value_or(1); ++sample) {
    samples.push_back(
        model.Predict(data, start, options.fit.horizon.value_or(model.horizon()), predict));
    predict.seed = seeds.Bits();
  }
  for (const std::string& warning : Warnings(data, samples)) {
    console.Say("Warning: " + warning);
    notes.push_back(warning);
  }

  const auto csv = [&] { return ForecastCsv(data, samples, options.samples.has_value()); };
  if (!options.out.empty()) {
    WriteOutputFile(options.out, csv());
    if (!options.quiet) {
      console.Say(fmt::format("Forecast {} from row {} into {}.",
                              Count(data.episodes.size(), "episode"), start, options.out));
    }
  }
  if (options.json) {
    console.Result(ForecastJson(data, samples, options.out, notes));
  } else if (options.out.empty()) {
    console.Result(csv());
  }
  return Status::kDone;
}

}  // namespace farstep::internal
