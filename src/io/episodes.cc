#include "io/episodes.h"

#include <algorithm>
#include <cmath>

#include "base/team.h"
#include "io/clock.h"
#include "io/selection.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kCellsInPiece = 1 << 20;

class Cutter {
 public:
  Cutter(Table& table, const Cutting& cutting, Notes& notes)
      : table_(table),
        cutting_(cutting),
        notes_(notes),
        names_(SignalNames(*cutting.schema)),
        states_(cutting.schema->state.size()),
        outputs_begin_(states_ + cutting.schema->action.size()),
        team_(cutting.threads) {}

  void Cut(const TableSegment& segment) {
    segment_ = &segment;
    for (std::size_t row = segment.begin; row < segment.end; ++row) {
      if (cutting_.known_rows) HideUnknown(row, row - segment.begin, *cutting_.known_rows);
      if (!Usable(row)) {
        Finish();
      } else if (kept_.empty() || Follows(row)) {
        Keep(row);
        row = KeepPlainRows(row);
      }
    }
    Finish();
  }

  std::vector<Episode> Take() && { return std::move(episodes_); }

 private:
  struct Run {
    std::size_t begin;
    std::size_t end;
  };

  [[nodiscard]] std::string Place(std::size_t row, std::optional<std::size_t> column) const {
    return table_.Place(row) + (column ? ", column " + Quoted(names_[*column]) : "");
  }

  void Report(std::string_view fault, std::string_view repair, std::size_t row,
              std::optional<std::size_t> column = {}) {
    if (cutting_.known_rows) {
      Refuse(
          "{}: {}, and a forecast needs unbroken rows. Correct the log, make the break the start "
          "of "
          "an episode, or resample with --step.",
          Place(row, column), fault);
    }
    notes_.CountFault(fmt::format("{} where {}", repair, fault),
                      [&] { return Place(row, column); });
  }

  [[nodiscard]] bool Known(std::size_t row) const {
    return !cutting_.known_rows || row - segment_->begin < *cutting_.known_rows;
  }

  void HideUnknown(std::size_t row, std::size_t index, std::size_t known_rows) {
    double* const cells = table_.rows[row];
    if (index >= known_rows) {
      table_.finite = false;
      std::fill(cells, cells + states_, kBlank);
      std::fill(cells + outputs_begin_, cells + names_.size(), kBlank);
    } else if (const double* text = std::find_if(cells, cells + names_.size(), IsText);
               text != cells + names_.size()) {
      Refuse("{}: the cell is not a number. Correct it, or start the forecast earlier.",
             Place(row, text - cells));
    }
  }

  [[nodiscard]] std::optional<std::size_t> FirstMissing(std::size_t row, std::size_t begin,
                                                        std::size_t end) const {
    for (std::size_t column = begin; column < end && !table_.finite; ++column) {
      if (!std::isfinite(table_.rows[row][column])) return column;
    }
    return std::nullopt;
  }

  bool Usable(std::size_t row) {
    if (const auto column = FirstMissing(row, 0, Known(row) ? states_ : 0)) {
      Report("a state is blank or not finite", "A row was dropped and its episode split", row,
             column);
      return false;
    }
    if (cutting_.interval > 0 && std::isnan(table_.Time(row))) {
      Report("the time is blank", "A row was dropped and its episode split", row);
      return false;
    }
    return true;
  }

  // Ends the episode if the row does not continue it. False if the row is to be dropped.
  bool Follows(std::size_t row) {
    const char* fault = nullptr;
    if (cutting_.interval > 0) {
      const double before = table_.Time(kept_.back().end - 1);
      const double ratio = (table_.Time(row) - before) / cutting_.interval;
      if (std::abs(ratio) < kRepeatRatio) {
        Report("the time repeats", "A row was dropped", row);
        return false;
      }
      // A late row followed by an early one is jitter, since no row was lost.
      const bool made_up =
          ratio < 1.9 && row + 1 < segment_->end &&
          table_.Time(row + 1) - before < (1 + kGapRatio - kRepeatRatio) * cutting_.interval;
      if (ratio < 0) fault = "the time goes back";
      if (ratio > kGapRatio && !made_up) fault = "the time has a gap";
    } else if (std::ranges::binary_search(table_.breaks, row)) {
      fault = "a blank line or a second header comes before the row";
    }
    if (fault != nullptr) {
      Report(fault, "An episode was split", row);
      Finish();
    }
    return true;
  }

  void Keep(std::size_t row) {
    if (kept_.empty() || kept_.back().end != row) kept_.push_back({.begin = row, .end = row});
    ++kept_.back().end;
    if (row + 1 == segment_->end) return;
    // A forecast does not need past outputs.
    if (const auto column =
            FirstMissing(row, states_, cutting_.known_rows ? outputs_begin_ : names_.size())) {
      Report("an action or output is blank or not finite", "An episode was ended", row, column);
      Finish();
    }
  }

  // Keeps the whole and punctual rows after `row`, which need no other check. Gives the last.
  std::size_t KeepPlainRows(std::size_t row) {
    if (!table_.finite || cutting_.known_rows || cutting_.interval == 0) return row;
    const double least = kRepeatRatio * cutting_.interval;
    const double most = kGapRatio * cutting_.interval;
    for (; row + 1 < segment_->end; ++row) {
      const double interval = table_.Time(row + 1) - table_.Time(row);
      if (!(interval > least && interval < most)) break;
    }
    kept_.back().end = row + 1;
    return row;
  }

  // Appends columns [begin, end) of `rows` rows, the first of which is `cells`.
  void Append(const double* cells, std::size_t rows, std::size_t begin, std::size_t end,
              std::vector<double>& to) const {
    // A local keeps two threads off the cache line that an episode's arrays share.
    std::vector<double> values = std::move(to);
    for (std::size_t row = 0; row < rows && begin < end; ++row, cells += table_.rows.width()) {
      values.insert(values.end(), cells + begin, cells + end);
    }
    to = std::move(values);
  }

  void AppendAllButStates(const double* cells, std::size_t rows, Episode& episode) const {
    Append(cells, rows, states_, outputs_begin_, episode.actions);
    Append(cells, rows, outputs_begin_, names_.size(), episode.outputs);
  }

  // One thread copies the states. Another copies the rest, and has the next states' pages cleared.
  void Move(const Run& run, Episode& episode) {
    const std::size_t piece = 1 + kCellsInPiece / names_.size();
    for (std::size_t first = run.begin; first < run.end; first += piece) {
      const std::size_t rows = std::min(piece, run.end - first);
      const std::span next(episode.states.data() + episode.states.size() + rows * states_,
                           std::min(piece, run.end - first - rows) * states_);
      (rows == piece ? team_ : alone_).For(2, [&](std::size_t task, std::size_t /*worker*/) {
        if (task == 0) {
          Append(table_.rows[first], rows, 0, states_, episode.states);
          return;
        }
        if (!next.empty()) Populate(next);
        AppendAllButStates(table_.rows[first], rows, episode);
      });
      table_.rows.ReleaseBefore(first + rows - 1);
    }
  }

  // The state that the last action led to, as one more row, where the log has it.
  [[nodiscard]] std::vector<double> FinalRow(std::size_t last) const {
    const std::optional<std::size_t> next = cutting_.next_state;
    if (!next || FirstMissing(last, *next, *next + states_) ||
        FirstMissing(last, states_, names_.size()))
      return {};
    std::vector<double> cells(table_.rows[last] + *next, table_.rows[last] + *next + states_);
    cells.resize(names_.size(), kBlank);
    return cells;
  }

  void Finish() {
    if (kept_.empty()) return;
    const std::size_t last = kept_.back().end - 1;
    const std::vector<double> final_row = FinalRow(last);
    Episode episode{.name = segment_->label,
                    .source = table_.Place(kept_[0].begin, last),
                    .rows = final_row.empty() ? 0U : 1U};
    if (last + 1 == segment_->end) episode.ending = segment_->ending;
    std::replace_if(
        table_.rows[last], table_.rows[last] + names_.size(),
        [](double cell) { return !std::isfinite(cell); }, kBlank);
    for (const Run& run : kept_) episode.rows += run.end - run.begin;
    episode.states.reserve(episode.rows * states_);
    episode.actions.reserve(episode.rows * (outputs_begin_ - states_));
    episode.outputs.reserve(episode.rows * (names_.size() - outputs_begin_));
    for (auto* values : {&episode.states, &episode.actions, &episode.outputs})
      PreferHugePages(values->data(), values->capacity());
    for (const Run& run : kept_) Move(run, episode);
    if (!final_row.empty()) {
      Append(final_row.data(), 1, 0, states_, episode.states);
      AppendAllButStates(final_row.data(), 1, episode);
    }
    episodes_.push_back(std::move(episode));
    kept_.clear();
  }

  Table& table_;
  const Cutting& cutting_;
  Notes& notes_;
  std::vector<std::string> names_;
  std::size_t states_;
  std::size_t outputs_begin_;
  Team team_;
  Team alone_{1};
  const TableSegment* segment_ = nullptr;
  std::vector<Run> kept_;  // The rows of the episode so far.
  std::vector<Episode> episodes_;
};

}  // namespace

std::vector<Episode> CutEpisodes(Table& table, std::span<const TableSegment> segments,
                                 const Cutting& cutting, Notes& notes) {
  Cutter cutter(table, cutting, notes);
  for (const TableSegment& segment : segments) cutter.Cut(segment);
  return std::move(cutter).Take();
}

}  // namespace farstep::internal
