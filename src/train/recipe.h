// How to make and train one member.
#ifndef FARSTEP_TRAIN_RECIPE_H_
#define FARSTEP_TRAIN_RECIPE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "base/random.h"
#include "data/statistics.h"
#include "data/windows.h"
#include "model/dynamics.h"
#include "train/trainer.h"

namespace farstep::internal {

struct Recipe {
  Form form;
  std::vector<std::size_t> invariant;  // Blocks of the state that are left out of the inputs.
  bool affine = false;                 // As MakeAffine has it.
  TrainOptions training;
  double length = 1;  // The share of its budget that it trains for. Stopping short regularises.
  // The number of updates is what a budget buys, and no part of the comparison.
  bool operator==(const Recipe& other) const;
};

// The logs that a fit learns from, with their statistics.
struct Corpus {
  Corpus(const Schema& columns, Segments parts);

  Schema schema;
  StateSpace space;
  Segments segments;
  Statistics statistics;
  std::vector<double> spreads;
};

// The usual change of each channel in one step, as a share of its spread; 1 if either is zero.
[[nodiscard]] std::vector<double> Paces(const Corpus& corpus);

// A scaled member with fresh random weights.
[[nodiscard]] Dynamics Initialize(const Recipe& recipe, const Corpus& corpus, Random random);
// A member without hidden layers, fitted to single steps of `segments` by least squares.
[[nodiscard]] Dynamics FitLinear(const Recipe& recipe, const Corpus& corpus,
                                 const Segments& segments);
// The member that always predicts zero.
[[nodiscard]] Dynamics MakeZero(const Schema& schema);

// Such as "2x64 silu, 25-step loss, history 20, 4 hidden states".
[[nodiscard]] std::string Describe(const Recipe& recipe, const StateSpace& space);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_RECIPE_H_
