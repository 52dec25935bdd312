#include "io/assemble.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "io/clock.h"
#include "io/episodes.h"
#include "io/selection.h"

namespace farstep::internal {
namespace {

// Holds every log to one step: the model's, the user's, or the first log's.
class CommonStep {
 public:
  explicit CommonStep(const Reading& reading) : given_(reading.schema->step), owner_("the model") {
    const std::optional<double> asked = reading.options->step;
    if (given_ && asked && !Exactly(*asked).Agrees(*given_)) {
      Refuse<std::invalid_argument>(
          "--step is {}, but the model steps by {}. Give the model's step.", Described(*asked),
          Described(*given_));
    }
    if (!given_ && asked) {
      given_ = asked;
      owner_ = "--step";
    }
  }

  static Rate Exactly(double step) {
    return {.typical = step, .count = 1, .runs = 1, .sum = step, .squares = step * step};
  }

  void Admit(const Rate& rate, const std::string& file) {
    if (rate.count == 0) return;
    if (const std::optional<double> step = Step();
        step && !rate.Agrees(*step) && (given_ || !pooled_.Agrees(rate.Step()))) {
      Refuse(
          "\"{}\" has a step of {}, but {} has {}. Use logs of one rate, or resample the faster "
          "with --step {:g}.",
          file, Described(rate.Step()), owner_, Described(*step),
          given_.value_or(std::max(*step, rate.Step())));
    }
    if (!Step()) owner_ = fmt::format("\"{}\"", file);
    pooled_.Add(rate);
  }

  [[nodiscard]] std::optional<double> Step() const {
    return given_ || pooled_.count == 0 ? given_ : pooled_.Step();
  }

 private:
  static std::string Described(double step) {
    return fmt::format("{:g} s ({:.4g} Hz)", step, 1 / step);
  }

  std::optional<double> given_;
  std::string owner_;
  Rate pooled_;
};

void RefuseUneven(const Part& part, const Rate& rate) {
  if (rate.typical == 0 && rate.uneven > 0) {
    Refuse(
        "\"{}\": the time never moves forward. Sort the rows by rising time, or give --time none.",
        part.table.file);
  }
  if (rate.MostlyUneven()) {
    Refuse(
        "\"{}\": {} of {} intervals between rows are far from the typical {:.4g} s. Resample, for "
        "example with "
        "--step {:.2g}; or, if the rows are even and the clock is not, give --time none.",
        part.table.file, rate.uneven, rate.uneven + rate.count, rate.typical, 2 * rate.typical);
  }
  for (const TableSegment& segment : part.segments) {
    if (part.segments.size() == 1 || segment.end - segment.begin < 10) continue;
    const Rate own = MeasureRate(part.table, {&segment, 1});
    if (own.count > 0 && !own.Agrees(rate.Step()) &&
        std::abs((own.typical / rate.typical) - 1) > 0.1) {
      Refuse(
          "{}: this episode has a step of {:g} s, but most of the file has {:g} s. Use episodes of "
          "one rate, or "
          "resample with --step.",
          part.table.Place(segment.begin, segment.end - 1), own.Step(), rate.Step());
    }
  }
}

// Leaves one part, and gives the typical time between its rows.
double PutOnOneClock(ReadLog& log, const Reading& reading, CommonStep& common, Notes& notes) {
  std::optional<double> step = reading.options->step;
  const bool joins = log.parts.size() > 1;
  if (joins && reading.known_rows && !step) {
    step = reading.schema->step;
    if (!step)
      Refuse("\"{}\" must be joined to other files, and a forecast needs a --step for that.",
             log.parts[0].table.file);
  }
  Rate rate = MeasureRate(log.parts[0].table, log.parts[0].segments);
  // Rows that already come at the step are kept, as a grid would turn their jitter into repeats.
  const bool off_step = step && (rate.MostlyUneven() || !rate.Agrees(*step));
  if (joins || off_step || (!reading.known_rows && IsSparse(log.parts[0]))) {
    if (joins) {
      std::vector<std::string> files;
      files.reserve(log.parts.size());
      for (const Part& part : log.parts)
        files.push_back(std::filesystem::path(part.table.file).filename());
      notes.Count("Files were joined on time", [&] { return Listed(files); });
    }
    Part joined = Resample(log.parts, *reading.schema, step, reading.known_rows, notes);
    log = {};
    log.parts.push_back(std::move(joined));
    if (step) return *step;
    rate = MeasureRate(log.parts[0].table, log.parts[0].segments);
  }
  RefuseUneven(log.parts[0], rate);
  common.Admit(rate, log.parts[0].table.file);
  return rate.typical;
}

// Labels stay bare if no two logs share one; otherwise they get the file's name, or its path.
void NameEpisodes(std::vector<Episode>& episodes, const std::vector<const Header*>& origins) {
  const auto name = [&](std::size_t i, int detail) {
    const Header& header = *origins[i];
    std::string label = header.episode;
    if (!episodes[i].name.empty()) label += (label.empty() ? "" : ":") + episodes[i].name;
    if (detail == 0 && !label.empty()) return label;
    const std::string file =
        detail < 2 ? std::filesystem::path(header.file).filename().string() : header.file;
    return label.empty() ? file : file + ":" + label;
  };
  const auto clashes = [&](int detail) {
    std::map<std::string, const Header*> owners;
    for (std::size_t i = 0; i < episodes.size(); ++i) {
      if (owners.emplace(name(i, detail), origins[i]).first->second != origins[i]) return true;
    }
    return false;
  };
  int detail = 0;
  while (detail < 2 && clashes(detail)) ++detail;
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    const std::string base = name(i, detail);
    std::string unique = base;
    while (uses[unique] > 0) unique = fmt::format("{}#{}", base, ++uses[base]);
    uses[unique] = 1;
    episodes[i].name = unique;
  }
}

}  // namespace

Dataset Assemble(const Sources& sources, const Reading& reading, Notes& notes) {
  Dataset data{.schema = *reading.schema};
  CommonStep common(reading);
  std::vector<const Header*> origins;
  std::vector<const Header*> untimed;
  for (const Log& topics : GroupTopics(sources, SignalNames(data.schema))) {
    const Header& header = topics[0].source->header();
    ReadLog log = ReadTopics(topics, reading, notes);
    Cutting cutting{.schema = reading.schema,
                    .known_rows = reading.known_rows,
                    .threads = reading.options->threads};
    if (log.parts[0].table.timed) {
      cutting.interval = PutOnOneClock(log, reading, common, notes);
    } else if (header.step && !reading.options->step) {
      notes.Count("The step was read from a scalar called Ts, dt or fs",
                  [&] { return header.file; });
      common.Admit(CommonStep::Exactly(*header.step), header.file);
    } else {
      untimed.push_back(&header);
    }
    cutting.next_state = log.next_state;
    std::ranges::move(CutEpisodes(log.parts[0].table, log.parts[0].segments, cutting, notes),
                      std::back_inserter(data.episodes));
    origins.resize(data.episodes.size(), &header);
  }
  if (data.episodes.empty()) {
    Refuse("\"{}\" has no row with a whole state. Select state columns that are logged together.",
           sources[0]->header().file);
  }
  data.schema.step = common.Step();
  for (const Header* header : untimed) {
    if (!data.schema.step) break;
    notes.Count(
        fmt::format("With no time column, rows were taken to be {:g} s apart", *data.schema.step),
        [&] { return header->file; });
  }
  NameEpisodes(data.episodes, origins);
  data.notes = notes.Sentences();
  data.faults = notes.Faults();
  return data;
}

}  // namespace farstep::internal
