// The structure of a system: integrals, and what its motion does not depend on.
#ifndef FARSTEP_TRAIN_STRUCTURE_H_
#define FARSTEP_TRAIN_STRUCTURE_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "farstep/fit.h"
#include "model/dynamics.h"
#include "train/recipe.h"

namespace farstep::internal {

// The place in StateSpace::blocks() of the state `name`, which `option` gave.
[[nodiscard]] std::size_t FindBlock(const Corpus& corpus, const std::string& name,
                                    const char* option);

// A linear recipe with the invariant states and the integrals that `options` name, and with
// `discover` the integrals that the logs show. A quaternion is named by any of its columns, and its
// rates by three names with commas between. Gains are fitted, so units need not agree. Unknown
// names throw std::invalid_argument.
[[nodiscard]] Recipe FindStructure(const Corpus& corpus, const FitOptions& options, bool discover);

// A sentence on each integral, on the states that are left out of the inputs, and on linear
// actions.
[[nodiscard]] std::vector<std::string> DescribeStructure(const Dynamics& member,
                                                         const Corpus& corpus);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_STRUCTURE_H_
