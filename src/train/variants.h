// The recipes that the search tries.
#ifndef FARSTEP_TRAIN_VARIANTS_H_
#define FARSTEP_TRAIN_VARIANTS_H_

#include <functional>
#include <vector>

#include "base/team.h"
#include "farstep/fit.h"
#include "train/recipe.h"
#include "train/tournament.h"
#include "train/validator.h"

namespace farstep::internal {

// The first round. Each of the first three adds one ingredient to the one before.
struct Ladder {
  Recipe one_step;
  Recipe multi_step;
  Recipe with_history;  // And hidden state, which helps even where no history is allowed.
  std::vector<Recipe> others;
};

[[nodiscard]] Ladder MakeLadder(const Task& task, const FitOptions& options);

// Changes that exclude each other, because they set the same part of a recipe.
using Change = std::function<void(Recipe&)>;
using Dimension = std::vector<Change>;

[[nodiscard]] std::vector<Dimension> MakeDimensions(const Task& task, const Entry& leader);

// Versions of the entry's recipe that leave states out of the inputs, most first.
[[nodiscard]] std::vector<Recipe> InvariantVersions(const Task& task, const Entry& entry,
                                                    Team& team);

void Widen(Recipe& recipe);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_VARIANTS_H_
