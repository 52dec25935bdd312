// Finding which channels are integrals of others.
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

// The pairs x -> vx that the user gives, and with `discover` those that the logs show. A
// quaternion is named by any of its columns, and its rates by three names with commas between.
// Gains are fitted, so units need not agree. Unknown names throw std::invalid_argument.
[[nodiscard]] std::vector<Integral> FindIntegrals(const Corpus& corpus,
                                                  const std::map<std::string, std::string>& given,
                                                  bool discover);

// The place in StateSpace::blocks() of the state `name`, which `option` gave.
[[nodiscard]] std::size_t FindBlock(const Corpus& corpus, const std::string& name,
                                    const char* option);

// A linear recipe with those integrals, and with the states that `options` name as invariant.
[[nodiscard]] Recipe FindStructure(const Corpus& corpus, const FitOptions& options, bool discover);

// A sentence on each integral, and one on the states that are left out of the inputs.
[[nodiscard]] std::vector<std::string> DescribeStructure(const Dynamics& member,
                                                         const Corpus& corpus);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_STRUCTURE_H_
