// Column names whose role leaves no doubt.
#ifndef FARSTEP_IO_OBVIOUS_H_
#define FARSTEP_IO_OBVIOUS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "farstep/load.h"
#include "io/source.h"

namespace farstep::internal {

// Each gives the best column that is not `taken`, or an empty name.
std::string ObviousTime(const std::vector<std::string>& columns,
                        const std::vector<std::string>& taken);
std::string ObviousEpisode(const std::vector<std::string>& columns,
                           const std::vector<std::string>& taken);

// The flags with which reinforcement-learning data sets mark episodes.
struct FlagNames {
  std::string terminated;
  std::string timed_out;
  std::string done;  // Either of the two.
  std::string first;
  bool operator==(const FlagNames&) const = default;
};
FlagNames ObviousFlags(const std::vector<std::string>& columns);

// Fills in the state, and the action and output unless given, or refuses with flags to copy.
LoadOptions WithObviousRoles(const Header& header, LoadOptions options, Notes& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_OBVIOUS_H_
