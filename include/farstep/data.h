// Logs in memory: named columns, cut into episodes of evenly spaced rows.
#ifndef FARSTEP_DATA_H_
#define FARSTEP_DATA_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace farstep {

// A state column that wraps around after one turn.
struct Angle {
  std::string name;
  bool degrees = false;
  bool operator==(const Angle&) const = default;
};

// The names of four state columns, in the order w, x, y, z.
using Quaternion = std::array<std::string, 4>;

struct Schema {
  std::vector<std::string> state;
  std::vector<std::string> action;
  std::vector<std::string> output;  // Predicted and scored, but never fed back.
  std::vector<Angle> angles;
  std::vector<Quaternion> quaternions;
  std::string time;            // The time column, or empty.
  std::string episode;         // The column that tells episodes apart, or empty.
  std::optional<double> step;  // Seconds between rows, where known.
  // Those of `action` that are measured and not chosen, such as the wind. Only controllers care.
  std::vector<std::string> disturbance;
  bool operator==(const Schema&) const = default;
};

// An unbroken run of rows. The arrays are row-major, with the schema's columns. The action on
// row t acts between rows t and t + 1, and the outputs on row t follow from that row's state and
// action. The last row's action and outputs may be NaN.
struct Episode {
  std::string name;    // The value in the episode column, or the file's name.
  std::string source;  // Where it came from, for messages: "run.csv, lines 2-201".
  std::size_t rows = 0;
  std::vector<double> states;
  std::vector<double> actions;
  std::vector<double> outputs;
  // Why the log says that it stopped. A terminated episode has no future; a timed-out one had.
  enum class Ending : std::uint8_t { kUnknown, kTerminated, kTimedOut } ending = Ending::kUnknown;
};

// A kind of damage that the loader met, such as a gap in time or a blank cell.
struct Fault {
  std::size_t count = 0;
  std::string note;  // What was done and where, as in Dataset::notes.
};

struct Dataset {
  Schema schema;
  std::vector<Episode> episodes;
  std::vector<std::string> notes;  // What the loader chose or repaired, a sentence each.
  std::vector<Fault> faults;
};

}  // namespace farstep

#endif  // FARSTEP_DATA_H_
