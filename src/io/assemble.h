// From sources to a data set: one rate, and one name for each episode.
#ifndef FARSTEP_IO_ASSEMBLE_H_
#define FARSTEP_IO_ASSEMBLE_H_

#include "io/read_log.h"
#include "io/source.h"

namespace farstep::internal {

// The result has the reading's schema, with the step of the logs unless it has one.
Dataset Assemble(const Sources& sources, const Reading& reading, Notes& notes);

}  // namespace farstep::internal

#endif  // FARSTEP_IO_ASSEMBLE_H_
