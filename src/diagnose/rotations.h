// Finding angles and quaternions that the schema does not list.
#ifndef FARSTEP_DIAGNOSE_ROTATIONS_H_
#define FARSTEP_DIAGNOSE_ROTATIONS_H_

#include <string>
#include <vector>

#include "data/windows.h"
#include "diagnose/findings.h"

namespace farstep::internal {

struct Rotations {
  Schema schema;                   // With those added that the data leave in no doubt.
  std::vector<std::string> notes;  // A sentence on each of them.
  Findings findings;               // On those, and on the doubtful ones.
};

[[nodiscard]] Rotations FindRotations(const Schema& schema, const Segments& logs,
                                      std::size_t horizon);

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_ROTATIONS_H_
