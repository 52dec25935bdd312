// From the user's selectors to a schema, and from a schema's names to a source's columns.
#ifndef FARSTEP_IO_SELECTION_H_
#define FARSTEP_IO_SELECTION_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "farstep/load.h"
#include "io/source.h"

namespace farstep::internal {

// The state, action and output columns, in that order.
std::vector<std::string> SignalNames(const Schema& schema);

// Leaves the step unset.
Schema SelectColumns(const Sources& sources, const LoadOptions& options, Notes& notes);

// "TOPIC:COLUMN" finds COLUMN in a file whose name ends with TOPIC. Two matches are refused.
std::optional<std::size_t> FindColumn(const Header& header, const std::string& name);

[[noreturn]] void RefuseMissing(const Header& header, const std::string& name);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_SELECTION_H_
