// What a way of fitting hands back to Fit.
#ifndef FARSTEP_TRAIN_SELECTION_H_
#define FARSTEP_TRAIN_SELECTION_H_

#include <vector>

#include "farstep/fit.h"
#include "model/ensemble.h"

namespace farstep::internal {

struct Selection {
  Ensemble model;
  std::vector<Ensemble> rivals;  // Simpler models, to score beside it.
  std::vector<Candidate> candidates;
  std::vector<Ingredient> ingredients;
  bool used_validation_data = false;  // For gradients.
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_SELECTION_H_
