#include "io/resample.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/clock.h"
#include "io/selection.h"

namespace farstep::internal {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
// A sample is held for this many of its signal's intervals, which bridges one lost sample.
constexpr double kHoldRatio = 2.5;

// Walks through the samples of one column, within a stretch of rows whose time never goes back.
struct Signal {
  const Table* table = nullptr;
  std::size_t column = 0;
  double interval = 0;
  std::size_t next = 0;
  std::size_t end = 0;
  std::optional<std::size_t> held;

  void Start(std::size_t begin_row, std::size_t end_row) {
    next = begin_row;
    end = end_row;
    held.reset();
    SkipBlanks();
  }
  void SkipBlanks() {
    const auto blank = [&] {
      const double cell = table->rows[next][column];
      return (std::isnan(cell) && !IsText(cell)) || std::isnan(table->Time(next));
    };
    while (next < end && blank()) ++next;
  }
  [[nodiscard]] double NextTime() const { return next < end ? table->Time(next) : kNever; }
  void MoveTo(double time) {
    while (next < end && NextTime() <= time) {
      held = next++;
      SkipBlanks();
    }
  }
  [[nodiscard]] bool FreshAt(double time) const {
    return held && (interval == 0 || time - table->Time(*held) <= kHoldRatio * interval);
  }
};

// The end of the rows from `begin` over which time never goes back, and their latest time.
std::pair<std::size_t, double> Stretch(const Table& table, std::size_t begin, std::size_t end) {
  double latest = -kNever;
  for (; begin < end && !(table.Time(begin) < latest); ++begin)
    latest = std::fmax(latest, table.Time(begin));
  return {begin, latest};
}

class Resampler {
 public:
  Resampler(std::span<const Part> parts, const Schema& schema, std::optional<double> step,
            std::optional<std::size_t> known_rows)
      : parts_(parts),
        names_(SignalNames(schema)),
        states_(schema.state.size()),
        outputs_begin_(states_ + schema.action.size()),
        step_(step),
        known_rows_(known_rows),
        signals_(names_.size()),
        joined_{.table = {.file = parts[0].table.file,
                          .row_noun = parts[0].table.row_noun,
                          .rows = Rows(names_.size()),
                          .timed = true}} {
    for (const Part& part : parts) {
      slack_ = std::max(slack_, 2 * part.table.time_resolution);
      for (std::size_t column = 0; column < part.signals.size(); ++column) {
        signals_[part.signals[column]] = {
            .table = &part.table,
            .column = column,
            .interval = TypicalInterval(part.table, part.segments, column)};
      }
    }
    joined_.table.time_resolution = slack_;
    slack_ += 1e-6 * step.value_or(0);
    const std::span states = std::span(signals_).first(states_);
    slowest_ = std::ranges::max_element(states, {}, &Signal::interval) - states.begin();
    fastest_interval_ = std::ranges::min_element(states, {}, &Signal::interval)->interval;
  }

  Part Run(Notes& notes) && {
    Explain(notes);
    if (parts_.size() > 1) {
      JoinTopics();
    } else {
      for (const TableSegment& segment : parts_[0].segments) ResampleSegment(segment);
    }
    if (joined_.segments.empty()) {
      Refuse(
          "\"{}\": at no time do all the selected signals have a recent sample. Select signals "
          "that "
          "were logged together, on one clock.",
          joined_.table.file);
    }
    return std::move(joined_);
  }

 private:
  void Explain(Notes& notes) const {
    if (!step_) {
      notes.Add(fmt::format(
          "Signals were joined on time at the samples of {}, the slowest state column, each with "
          "its latest value. --step sets another rate.",
          Quoted(names_[slowest_])));
      return;
    }
    if (*step_ < 0.9 * fastest_interval_) {
      Refuse(
          "\"{}\" has a state every {:.4g} s, so a step of {:g} s would only repeat rows. Give a "
          "--step of "
          "at least that, or a faster log.",
          joined_.table.file, fastest_interval_, *step_);
    }
    notes.Add(fmt::format("Signals were resampled every {:g} s, each with its latest value{}.",
                          *step_, known_rows_ ? "; row numbers count the resampled rows" : ""));
    if (*step_ < 0.9 * signals_[slowest_].interval) {
      notes.Add(fmt::format("{} is logged less often than the step, so its values repeat.",
                            Quoted(names_[slowest_])));
    }
  }

  void JoinTopics() {
    double latest = -kNever;
    for (const Part& part : parts_) {
      const auto [end, time] = Stretch(part.table, 0, part.table.rows.size());
      if (end < part.table.rows.size() || part.segments.size() > 1) {
        Refuse(
            "{}: the time goes back or a new episode starts, so the file cannot be joined to "
            "others. "
            "Sort it by time, and give each episode its own files.",
            part.table.Place(std::min(end, part.segments[0].end)));
      }
      latest = std::max(latest, time);
    }
    for (Signal& signal : signals_) signal.Start(0, signal.table->rows.size());
    Sweep(latest);
    Close({});
  }

  void ResampleSegment(const TableSegment& segment) {
    for (std::size_t begin = segment.begin; begin < segment.end;) {
      const auto [end, latest] = Stretch(parts_[0].table, begin, segment.end);
      for (Signal& signal : signals_) signal.Start(begin, end);
      Sweep(latest);
      begin = end;
    }
    Close(segment);
  }

  void Close(TableSegment segment) {
    segment.end = joined_.table.rows.size();
    segment.begin = std::exchange(segment_begin_, segment.end);
    if (segment.begin < segment.end) joined_.segments.push_back(std::move(segment));
  }

  [[nodiscard]] bool Needed(std::size_t signal) const {
    if (!known_rows_ || (signal >= states_ && signal < outputs_begin_)) return true;
    return signal < states_ && joined_.table.rows.size() - segment_begin_ < *known_rows_;
  }

  // Moves to `time`, and gives the next time at which the signals that lack a sample all have one.
  std::optional<double> MoveTo(double time) {
    std::optional<double> resume;
    for (std::size_t i = 0; i < signals_.size(); ++i) {
      signals_[i].MoveTo(time + slack_);
      if (Needed(i) && !signals_[i].FreshAt(time))
        resume = std::max(resume.value_or(-kNever), signals_[i].NextTime());
    }
    return resume;
  }

  void Sweep(double latest) {
    if (!step_) {
      for (const Signal& clock = signals_[slowest_]; clock.next < clock.end;) {
        const double time = clock.NextTime();
        if (!MoveTo(time)) Emit(time);
      }
      return;
    }
    double start = std::ranges::min(signals_, {}, &Signal::NextTime).NextTime();
    CheckGrid(latest - start, *step_);
    for (std::size_t tick = 0; start + (static_cast<double>(tick) * *step_) <= latest + slack_;) {
      const double time = start + (static_cast<double>(tick++) * *step_);
      if (const std::optional<double> resume = MoveTo(time)) {
        // The grid starts afresh on a sample, far enough on for the gap to show.
        start = std::max(*resume, tick > 1 ? time + *step_ : time);
        tick = 0;
      } else {
        Emit(time);
      }
    }
  }

  // Without an interval, a state never goes stale, and nothing else would bound the grid.
  void CheckGrid(double duration, double step) const {
    if (step <= slack_ ||
        ((fastest_interval_ == 0 || known_rows_) &&
         duration / step > 1e3 * static_cast<double>(parts_[0].table.rows.size()))) {
      Refuse(
          "\"{}\" has too few or too coarse times for a step of {:g} s. Check the time column, or "
          "give a "
          "longer --step.",
          joined_.table.file, step);
    }
  }

  void Emit(double time) {
    Table& table = joined_.table;
    const std::size_t row = table.rows.size();
    table.Resize(row + 1);
    for (std::size_t i = 0; i < signals_.size(); ++i) {
      const Signal& signal = signals_[i];
      table.rows[row][i] = signal.held && signal.FreshAt(time)
                               ? signal.table->rows[*signal.held][signal.column]
                               : kBlank;
    }
    *table.times[row] = time;
    table.numbers.Set(row, parts_[0].table.numbers[signals_[0].held.value_or(0)]);
  }

  std::span<const Part> parts_;
  std::vector<std::string> names_;
  std::size_t states_;
  std::size_t outputs_begin_;
  std::optional<double> step_;
  std::optional<std::size_t> known_rows_;
  std::vector<Signal> signals_;
  Part joined_;
  double slack_ = 0;  // Times this close are the same but for rounding.
  std::size_t slowest_ = 0;
  double fastest_interval_ = 0;
  std::size_t segment_begin_ = 0;
};

}  // namespace

bool IsSparse(const Part& part) {
  if (part.table.finite) return false;
  const Rows& rows = part.table.rows;
  std::size_t incomplete = 0;
  for (const TableSegment& segment : part.segments) {
    for (std::size_t row = segment.begin; row + 1 < segment.end; ++row) {
      incomplete += std::any_of(rows[row], rows[row] + part.signals.size(),
                                [](double cell) { return std::isnan(cell); })
                        ? 1
                        : 0;
    }
  }
  return incomplete >= 4 && 3 * incomplete >= rows.size();
}

Part Resample(std::span<const Part> parts, const Schema& schema, std::optional<double> step,
              std::optional<std::size_t> known_rows, Notes& notes) {
  return Resampler(parts, schema, step, known_rows).Run(notes);
}

}  // namespace farstep::internal
